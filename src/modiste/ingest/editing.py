"""A user's corrections and removals."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError
from modiste.ingest import fields
from modiste.ingest.contents import original_or_copy
from modiste.store import photos
from modiste.store.folder import Folder
from modiste.store.items import Stored, detach_photos, save_item, stored_items, unknown_item


def edit(
    folder: Folder,
    ids: Sequence[str],
    changes: Mapping[str, Any],
    reset: Collection[str],
    encoder: Callable[[], Encoder],
) -> None:
    """Change all of the items or none. One that becomes a fabric, or stops being one, gets a new mask."""
    if not changes and not reset:
        raise InputError(f"Say what to change: {', '.join(fields.EDITABLE)}.")
    fields.check_editable(*(name for name in reset if name != "photos"))
    forgotten = {name for group in fields.LINKED if set(group) & set(reset) for name in group} | set(reset)

    def corrected(item: Stored) -> Stored:
        kept = {name: value for name, value in item.corrected.items() if name not in forgotten}
        return replace(item, corrected=kept | fields.corrections({**item.imported, **kept}, changes))

    with folder.reading() as db:
        planned, known = [corrected(item) for item in _find(db, ids, removed_too=False)], photos.known_photos(db)
    treatments = {item.id: (item.digest, fields.is_swatch(item.imported, item.corrected)) for item in planned}
    analyses = {}
    if unseen := [item for item in planned if treatments[item.id] not in known]:
        from modiste.ingest.analysis import Analyser

        analyser = Analyser(encoder())
        analyses = {treatments[i.id]: analyser.analyse(original_or_copy(folder, i), *treatments[i.id]) for i in unseen}

    with folder.writing() as db:
        known.update(zip(analyses, photos.store_photos(folder, db, analyses.values()), strict=True))
        for item in map(corrected, _find(db, ids, removed_too=False)):
            if "photos" in reset:
                detach_photos(db, item.id)
            same_photo = item.digest == treatments[item.id][0]
            save_item(db, replace(item, photo=known[treatments[item.id]]) if same_photo else item)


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
