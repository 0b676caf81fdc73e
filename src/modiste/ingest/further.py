"""An item's other photos: its back, a close-up, or the same cloth in another light."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, PhotoError
from modiste.ingest import fields
from modiste.ingest.contents import PhotoReader
from modiste.ingest.encoding import encode, encoded
from modiste.progress import Progress
from modiste.records import AddReport, Skipped
from modiste.sources.folders import readable
from modiste.sources.listings import PhotoFile, Source
from modiste.store import photos
from modiste.store.folder import Folder
from modiste.store.items import MAX_PHOTOS, attach_photos, read_items, stored_items
from modiste.store.photos import Treatment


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
    given = {id: [listing.photo for listing in source.listings if listing.photo]}
    found = analyse_further(folder, PhotoReader(folder, given[id]), given, encoder, progress)
    with folder.writing() as db:
        changed = attach_photos(db, id, found.rows[id]) > 0
    skipped = (*source.skipped, *found.skipped)
    return AddReport(updated=int(changed), unchanged=int(not changed), encoded=found.encoded, skipped=skipped)


def analyse_further(
    folder: Folder,
    reader: PhotoReader,
    given: Mapping[str, Sequence[PhotoFile]],
    encoder: Callable[[], Encoder],
    progress: Progress,
    cluster: str | None = None,
) -> Further:
    """Each photo is treated as its item's category asks."""
    with folder.reading() as db:
        items = stored_items(db, given)
        guessed = {id: photos.guessed_category(db, item.photo) for id, item in items.items()}
    wanted, files, skipped = {id: list[Treatment]() for id in given}, dict[Treatment, PhotoFile](), list[Skipped]()
    for id, own in given.items():
        if len(own) >= MAX_PHOTOS:
            raise InputError(f"An item may have up to {MAX_PHOTOS} photos, and {id!r} is given {len(own)} more.")
        for photo in own:
            try:
                region = fields.treatment(items[id]).region or photos.REGIONS[guessed[id]]
                wanted[id].append(treatment := Treatment(reader.digest(photo), region))
                files[treatment] = photo
            except PhotoError as error:
                skipped.append(Skipped(readable(photo), str(error)))
    with folder.writing() as db:
        photos.remember_files(db, reader.learned)
        known = photos.known_photos(db, (key.digest for key in files))
    jobs = {key: reader.content(photo, key.digest) for key, photo in files.items() if key not in known}
    outcomes = encode(folder, encoder, jobs, progress, cluster=cluster)
    known |= {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, int)}
    skipped += [Skipped(readable(files[key]), str(outcome)) for key, outcome in outcomes.items() if key not in known]
    rows = {id: list(dict.fromkeys(known[key] for key in own if key in known)) for id, own in wanted.items()}
    return Further(rows, encoded(outcomes), skipped)
