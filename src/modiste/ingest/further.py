"""An item's other photos: its back, a close-up, or the same cloth in another light."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, PhotoError
from modiste.ingest.contents import Digests, read_unchanged
from modiste.progress import Progress
from modiste.records import AddReport, Skipped
from modiste.sources.folders import readable
from modiste.sources.listings import Source
from modiste.store import photos
from modiste.store.folder import Folder
from modiste.store.items import MAX_PHOTOS, attach_photos, read_items, stored_items
from modiste.store.photos import Analysis, Treatment


class Further(NamedTuple):
    rows: dict[str, list[int]]
    """Each item's photos that could be read, without repeats."""
    encoded: int
    skipped: list[Skipped]


def attach(folder: Folder, id: str, source: Source, encoder: Callable[[], Encoder], progress: Progress) -> AddReport:
    with folder.reading() as db:
        read_items(db, [id])
    if any(listing.fields for listing in source.listings):
        raise InputError(
            "--to takes a photo or a folder. In a table, give further photos the columns image 2, image 3."
        )
    found = analyse_further(folder, {id: [entry.photo for entry in source.listings if entry.photo]}, encoder, progress)
    with folder.writing() as db:
        changed = attach_photos(db, id, found.rows[id]) > 0
    skipped = (*source.skipped, *found.skipped)
    return AddReport(updated=int(changed), unchanged=int(not changed), encoded=found.encoded, skipped=skipped)


def analyse_further(
    folder: Folder, given: Mapping[str, Sequence[Path]], encoder: Callable[[], Encoder], progress: Progress
) -> Further:
    """Each photo is treated as its item's main one is: all foreground if that is a swatch."""
    with folder.reading() as db:
        items, known, digests = stored_items(db, given), photos.known_photos(db), Digests(photos.known_files(db))
    swatches = {row for (_, swatch), row in known.items() if swatch}
    wanted, paths, skipped = {id: list[Treatment]() for id in given}, dict[Treatment, Path](), list[Skipped]()
    for id, own in given.items():
        if len(own) >= MAX_PHOTOS:
            raise InputError(f"An item may have up to {MAX_PHOTOS} photos, and {id!r} is given {len(own)} more.")
        for path in own:
            try:
                wanted[id].append(treatment := (digests.of(path), items[id].photo in swatches))
                paths[treatment] = path
            except PhotoError as error:
                skipped.append(Skipped(readable(path), str(error)))
    with folder.writing() as db:
        photos.remember_files(db, digests.learned)

    encoded, waiting = 0, [treatment for treatment in paths if treatment not in known]
    if waiting:
        from modiste.ingest.analysis import Analyser
        from modiste.ingest.batches import analyse_all

        encoder().prepare(len(waiting))
        jobs = ((treatment, partial(read_unchanged, paths[treatment], treatment[0])) for treatment in waiting)
        for batch in analyse_all(Analyser(encoder()), jobs):
            analysed = {treatment: outcome for treatment, outcome in batch.items() if isinstance(outcome, Analysis)}
            skipped += [Skipped(readable(paths[key]), str(batch[key])) for key in batch if key not in analysed]
            with folder.writing() as db:
                known.update(zip(analysed, photos.store_photos(folder, db, analysed.values()), strict=True))
            encoded += len(analysed)
            progress("Encoding further photos", encoded, len(waiting))
    rows = {id: list(dict.fromkeys(known[key] for key in own if key in known)) for id, own in wanted.items()}
    return Further(rows, encoded, skipped)
