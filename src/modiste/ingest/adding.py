"""Bringing a source's items into the library. Only photos that it has not seen are encoded."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, PhotoError
from modiste.ingest import fields
from modiste.ingest.contents import Content, Digests, original_or_copy, read_unchanged
from modiste.ingest.further import analyse_further
from modiste.progress import Progress
from modiste.records import AddReport, Skipped
from modiste.sources.catalogues import read_catalogue_table
from modiste.sources.folders import is_photo_name, read_folder, read_photo
from modiste.sources.listings import Listing, Source
from modiste.store import photos
from modiste.store.folder import Folder
from modiste.store.items import Stored, save_item, stored_items
from modiste.store.photos import Analysis, Treatment

_Ready = tuple[Listing, str, int]
"""A listing, with the digest and row of its photo in the library."""


def read_source(path: Path, images: Path | None = None, prefix: str = "") -> Source:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    is_table = not path.is_dir() and not is_photo_name(path)
    if images and not is_table:
        raise InputError("--images says where a table's photos are. Leave it out to add a photo or a folder.")
    source = read_catalogue_table(path, images) if is_table else (read_folder if path.is_dir() else read_photo)(path)
    if not source.listings and not source.skipped:
        raise InputError(f"{path} holds no {'rows' if is_table else 'photos'}.")
    return replace(source, listings=[replace(listing, id=prefix + listing.id) for listing in source.listings])


class Addition:
    """One run of `add`. It commits as it goes, so running it again carries on where it stopped."""

    def __init__(self, folder: Folder, source: Source, category: str | None, replace: bool) -> None:
        self._folder, self._source, self._category, self._replace = folder, source, category, replace
        self._skipped, self._outcomes, self._encoded = list(source.skipped), dict[str, str](), 0

    def run(self, encoder: Callable[[], Encoder], progress: Progress) -> AddReport:
        listings = list(self._without_repeats())
        with self._folder.reading() as db:
            stored = stored_items(db, [listing.id for listing in listings])
            known, digests = photos.known_photos(db), Digests(photos.known_files(db))

        ready: list[_Ready] = []
        waiting = defaultdict[Treatment, list[Listing]](list)
        for number, listing in enumerate(listings, 1):
            progress("Checking photos", number, len(listings))
            earlier = stored.get(listing.id)
            try:
                digest = self._digest(listing, earlier, digests)
            except PhotoError as error:
                ready += self._without_photo(listing, earlier, error)
                continue
            if earlier and earlier.digest != digest and earlier.source != self._source.name and not self._replace:
                reason = f"the id {listing.id!r} has another photo, from {earlier.source}; use --prefix or --replace"
                self._skipped.append(Skipped(listing.where, reason))
                continue
            item = self._updated(listing, earlier, digest, photo=-1)
            treatment = digest, fields.is_swatch(item.imported, item.corrected)
            if treatment in known:
                ready.append((listing, digest, known[treatment]))
            else:
                waiting[treatment].append(listing)

        with self._folder.writing() as db:
            photos.remember_files(db, digests.learned)
            self._save(db, ready)
        if waiting:
            self._encode(waiting, stored, encoder(), progress)
        self._add_further([listing for listing in listings if listing.further is not None], encoder, progress)
        return AddReport(**Counter(self._outcomes.values()), encoded=self._encoded, skipped=tuple(self._skipped))

    def _add_further(self, listings: list[Listing], encoder: Callable[[], Encoder], progress: Progress) -> None:
        given = {listing.id: listing.further or () for listing in listings if listing.id in self._outcomes}
        if not given:
            return
        found = analyse_further(self._folder, given, encoder, progress)
        self._encoded += found.encoded
        self._skipped += found.skipped
        with self._folder.writing() as db:
            for id, item in stored_items(db, given).items():
                if (further := tuple(row for row in found.rows[id] if row != item.photo)) != item.further:
                    save_item(db, replace(item, further=further))
                    self._outcomes[id] = "updated" if self._outcomes[id] == "unchanged" else self._outcomes[id]

    def _without_repeats(self) -> Iterator[Listing]:
        first: dict[str, Listing] = {}
        for listing in self._source.listings:
            if first.setdefault(listing.id, listing) is listing:
                yield listing
            else:
                self._skipped.append(
                    Skipped(listing.where, f"repeats the id {listing.id!r} of {first[listing.id].where}")
                )

    @staticmethod
    def _digest(listing: Listing, earlier: Stored | None, digests: Digests) -> str:
        """A row that names no photo, as in a stock sheet, speaks of the photo that its item has."""
        if listing.photo:
            return digests.of(listing.photo)
        if earlier and not listing.no_photo:
            return earlier.digest
        raise PhotoError(listing.no_photo or "no photo; give an image column, or a folder with --images")

    def _without_photo(self, listing: Listing, earlier: Stored | None, error: PhotoError) -> list[_Ready]:
        """List the failure. If the item came from this source, its stock and price still follow."""
        name = f"{listing.photo.name}: " if listing.photo and listing.fields else ""
        if earlier and earlier.source == self._source.name:
            self._skipped.append(Skipped(listing.where, f"{name}{error}; the item keeps its earlier photo"))
            return [(listing, earlier.digest, earlier.photo)]
        self._skipped.append(Skipped(listing.where, f"{name}{error}"))
        return []

    def _encode(
        self, waiting: dict[Treatment, list[Listing]], stored: dict[str, Stored], encoder: Encoder, progress: Progress
    ) -> None:
        from modiste.ingest.analysis import Analyser
        from modiste.ingest.batches import analyse_all

        def content(treatment: Treatment) -> Content:
            path = next((listing.photo for listing in waiting[treatment] if listing.photo), None)
            if path:
                return partial(read_unchanged, path, treatment[0])
            return partial(original_or_copy, self._folder, stored[waiting[treatment][0].id])

        analyser, done = Analyser(encoder), 0
        encoder.prepare(len(waiting))
        progress("Encoding photos", 0, len(waiting))
        for batch in analyse_all(analyser, ((treatment, content(treatment)) for treatment in waiting)):
            ready: list[_Ready] = []
            analysed = {treatment: outcome for treatment, outcome in batch.items() if isinstance(outcome, Analysis)}
            for treatment, outcome in batch.items():
                if isinstance(outcome, PhotoError):
                    for listing in waiting[treatment]:
                        ready += self._without_photo(listing, stored.get(listing.id), outcome)
            with self._folder.writing() as db:
                rows = photos.store_photos(self._folder, db, analysed.values())
                for treatment, row in zip(analysed, rows, strict=True):
                    ready += [(listing, treatment[0], row) for listing in waiting[treatment]]
                self._save(db, ready)
            self._encoded += len(analysed)
            done += len(batch)
            progress("Encoding photos", done, len(waiting))

    def _save(self, db: Connection, ready: list[_Ready]) -> None:
        # Read again inside the transaction, so that an edit made during a long run is kept.
        stored = stored_items(db, [listing.id for listing, _, _ in ready])
        for listing, digest, photo in ready:
            earlier = stored.get(listing.id)
            item = self._updated(listing, earlier, digest, photo)
            if item != earlier:
                save_item(db, item)
            outcome = (
                "added"
                if earlier is None
                else "unchanged"
                if replace(item, source=earlier.source) == earlier
                else "updated"
            )
            self._outcomes[item.id] = "still_removed" if item.removed else outcome

    def _updated(self, listing: Listing, earlier: Stored | None, digest: str, photo: int) -> Stored:
        earlier = earlier or Stored(listing.id, self._source.name, {}, {}, False, photo, digest)
        imported = fields.imported_fields(earlier.imported, listing, self._category)
        corrected = fields.surviving_corrections(earlier.corrected, earlier.imported, imported)
        source = self._source.name if listing.photo else earlier.source
        return Stored(listing.id, source, imported, corrected, earlier.removed, photo, digest, earlier.further)
