"""A user's corrections and removals."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, PhotoError
from modiste.ingest import fields
from modiste.ingest.contents import PhotoReader, original_or_copy, read_content
from modiste.ingest.encoding import encode
from modiste.ingest.further import analyse_further
from modiste.progress import silent
from modiste.store import photos
from modiste.store.folder import Folder
from modiste.store.items import Stored, choose_photo, detach_photos, photo_rows, save_item, stored_items, unknown_item

PICTURES = ("photo", "mask", "photos")
"""What can be reset beside the fields: the choice of a main photo or of its mask, and the photos given by hand."""


def edit(
    folder: Folder,
    ids: Sequence[str],
    changes: Mapping[str, Any],
    reset: Collection[str],
    encoder: Callable[[], Encoder],
) -> None:
    """Change all of the items or none. A new category can mean another part of the photo, and so a new mask."""
    fields.check_editable(*(name for name in reset if name not in PICTURES))
    forgotten = {name for group in fields.LINKED if set(group) & set(reset) for name in group} | set(reset)

    def corrected(item: Stored) -> Stored:
        kept = {name: value for name, value in item.corrected.items() if name not in forgotten}
        return replace(item, corrected=kept | fields.corrections({**item.imported, **kept}, changes))

    with folder.reading() as db:
        planned = [corrected(item) for item in _find(db, ids, removed_too=False)]
        known = photos.known_photos(db, (item.digest for item in planned))
    unseen = {key for key in map(fields.treatment, planned) if key not in known}
    jobs = {key: partial(original_or_copy, folder, key.digest) for key in unseen}
    known |= {key: row for key, row in encode(folder, encoder, jobs, silent).items() if isinstance(row, int)}
    with folder.writing() as db:
        for item in map(corrected, _find(db, ids, removed_too=False)):
            if "photos" in reset:
                detach_photos(db, item.id)
            if "photo" in reset or "mask" in reset:
                choose_photo(db, item.id, None)
            save_item(db, replace(item, photo=known.get(fields.treatment(item), item.photo)))


def set_main_photo(folder: Folder, id: str, photo: int | Path, encoder: Callable[[], Encoder]) -> None:
    """One of the item's own, counted from 1 as `items` lists them, or a file."""
    with folder.reading() as db:
        _find(db, [id], removed_too=False)
        rows = photo_rows(db, id)
    if isinstance(photo, Path):
        found = analyse_further(folder, PhotoReader(folder, [photo]), {id: [photo]}, encoder, silent)
        if found.skipped:
            raise PhotoError(f"{photo}: {found.skipped[0].reason}.")
        rows, photo = found.rows[id], 1
    if not 1 <= photo <= len(rows):
        raise InputError(f"{id} has photos 1 to {len(rows)}, and no photo {photo}.")
    with folder.writing() as db:
        choose_photo(db, id, rows[photo - 1])


def set_mask(folder: Folder, id: str, mask: Path, encoder: Callable[[], Encoder]) -> None:
    from modiste.ingest.analysis import Analyser

    with folder.reading() as db:
        _find(db, [id], removed_too=False)
        digest = photos.digest_of(db, photo_rows(db, id)[0])
    try:
        drawn, name = read_content(mask)
        treatment = photos.Treatment(digest, f"mask-{name[:12]}")
        analysis = Analyser(encoder()).analyse(original_or_copy(folder, digest), treatment, drawn)
    except PhotoError as error:
        raise PhotoError(f"{mask}: {error}.") from error
    with folder.writing() as db:
        choose_photo(db, id, photos.store_photos(folder, db, [analysis])[0])


def set_removed(folder: Folder, ids: Sequence[str], removed: bool) -> int:
    """How many items changed. Nothing is deleted, so a removal can be undone."""
    with folder.writing() as db:
        changed = [item for item in _find(db, ids, removed_too=True) if item.removed != removed]
        for item in changed:
            save_item(db, replace(item, removed=removed))
    return len(changed)


def _find(db: Connection, ids: Sequence[str], removed_too: bool) -> list[Stored]:
    found = stored_items(db, ids)
    for id in ids:
        if id not in found or (found[id].removed and not removed_too):
            raise unknown_item(db, id)
    return list(found.values())
