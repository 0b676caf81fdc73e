"""Bringing a source's items into the library. Only photos that it has not seen are encoded."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from sqlite3 import Connection

from modiste.encoders.encoder import Encoder
from modiste.errors import PhotoError
from modiste.ingest import fields, turnover
from modiste.ingest.contents import PhotoReader
from modiste.ingest.encoding import Outcomes, encode, encoded
from modiste.ingest.further import analyse_further
from modiste.progress import Progress
from modiste.records import AddReport, Change, Skipped
from modiste.sources.listings import Listing, Source
from modiste.store import photos
from modiste.store.complements import save_complements
from modiste.store.folder import Folder
from modiste.store.items import Stored, rename_item, save_item, stored_items
from modiste.store.photos import Treatment

MAX_ID_BYTES = 512
UNSEEN = ""
"""In a dry run, the digest of a photo that has yet to be downloaded."""


@dataclass(frozen=True)
class Choices:
    """As `Library.add` describes them."""

    category: str | None = None
    replace: bool = False
    retire: bool = False
    allow_private: bool = False
    refresh: bool = False
    cluster: str | None = None


class Addition:
    """One run of `add`. It commits as it goes, so running it again carries on where it stopped."""

    def __init__(self, folder: Folder, source: Source, choices: Choices, progress: Progress) -> None:
        self._folder, self._source, self._choices, self._progress = folder, source, choices, progress
        self._skipped, self._outcomes = list(source.skipped), dict[str, str]()
        self._listings = list(self._without_repeats())
        files = (photo for listing in self._listings for photo in (listing.photo, *(listing.further or ())))
        self._reader = PhotoReader(folder, files)
        self._stored, self._absent = dict[str, Stored](), list[Stored]()
        if folder.exists:
            with folder.reading() as db:
                self._stored = stored_items(db, [listing.id for listing in self._listings])
                self._absent = turnover.absentees(db, source, self._stored) if source.is_shop or choices.retire else []

    def preview(self) -> AddReport:
        """What `run` would do. Nothing is written or downloaded."""
        renamed, gone, taken = self._survey()
        changes = [Change(id, "renamed", f"was {item.id}") for id, item in renamed.items()]
        for listing, digest in taken:
            earlier = self._stored.get(listing.id)
            item = self._updated(listing, earlier, digest, earlier.photo if earlier else -1)
            self._outcomes[item.id] = outcome = _outcome(earlier, item)
            if outcome in ("added", "updated"):
                changes.append(Change(item.id, outcome, fields.differences(earlier, item) if earlier else ""))
        changes += [Change(item.id, "retired", "") for item in gone]
        return replace(self._report(len(renamed), len(gone), 0), changes=tuple(changes))

    def run(self, encoder: Callable[[], Encoder]) -> AddReport:
        self._reader.download(self._choices.allow_private, self._choices.refresh, self._progress)
        renamed, gone, taken = self._survey()
        waiting = defaultdict[Treatment, list[Listing]](list)
        with self._folder.writing() as db:
            photos.remember_files(db, self._reader.learned)
            for id, item in renamed.items():
                rename_item(db, item, self._stored[id])
            for item in stored_items(db, [item.id for item in gone]).values():
                save_item(db, replace(item, imported={**item.imported, "retired": True}))
            save_complements(db, self._source.complements, suggested=False)
            known, ready = photos.known_photos(db, (digest for _, digest in taken)), []
            for listing, digest in taken:
                earlier = self._stored.get(listing.id)
                item = self._updated(listing, earlier, digest, earlier.photo if earlier else -1)
                if item == earlier and item.id not in renamed and known.get(fields.treatment(item)) == item.photo:
                    self._outcomes[item.id] = _outcome(earlier, item)
                elif (treatment := fields.treatment(item)) in known:
                    ready.append((listing, digest, known[treatment]))
                else:
                    waiting[treatment].append(listing)
            self._save(db, ready)

        def settle(db: Connection, outcomes: Outcomes) -> None:
            ready = []
            for treatment, outcome in outcomes.items():
                for listing in waiting[treatment]:
                    if isinstance(outcome, int):
                        ready.append((listing, treatment.digest, outcome))
                    elif earlier := self._without_photo(listing, outcome):
                        ready.append((listing, earlier.digest, earlier.photo))
            self._save(db, ready)

        jobs = {key: self._reader.content(own[0].photo, key.digest) for key, own in waiting.items()}
        outcomes = encode(self._folder, encoder, jobs, self._progress, settle, self._choices.cluster)
        count = encoded(outcomes) + self._add_further(encoder)
        self._reader.clear_downloads()
        return self._report(len(renamed), len(gone), count)

    def _survey(self) -> tuple[dict[str, Stored], list[Stored], list[tuple[Listing, str]]]:
        """The items to rename and to retire, and the listings to take, each with its photo's digest."""
        taken = []
        for number, listing in enumerate(self._listings, 1):
            self._progress("Checking photos", number, len(self._listings))
            earlier = self._stored.get(listing.id)
            try:
                digest = self._digest(listing, earlier)
            except PhotoError as error:
                if earlier := self._without_photo(listing, error):
                    taken.append((replace(listing, photo=None), earlier.digest))
                continue
            is_foreign = earlier and earlier.source != self._source.name and not self._choices.replace
            if earlier and is_foreign and digest not in (earlier.digest, UNSEEN):
                reason = f"the id {listing.id!r} has another photo, from {earlier.source}; use --prefix or --replace"
                self._skipped.append(Skipped(listing.where, reason))
            else:
                taken.append((listing, digest))
        newcomers = [(listing, digest) for listing, digest in taken if listing.id not in self._stored]
        shared = Counter(digest for _, digest in taken)
        renamed = turnover.renamings(self._absent, newcomers, shared) if self._source.is_shop else {}
        handles = {listing.id: listing.fields.get("handle") for listing, _ in newcomers}
        for id, item in renamed.items():
            self._stored[id] = replace(item, id=id, imported={**item.imported, "handle": handles[id]})
        old_ids = {item.id for item in renamed.values()}
        absent = [item for item in self._absent if item.id not in old_ids]
        return renamed, turnover.to_retire(absent, self._source) if self._choices.retire else [], taken

    def _add_further(self, encoder: Callable[[], Encoder]) -> int:
        given = {own.id: own.further for own in self._listings if own.further is not None and own.id in self._outcomes}
        if not given:
            return 0
        found = analyse_further(self._folder, self._reader, given, encoder, self._progress, self._choices.cluster)
        self._skipped += found.skipped
        with self._folder.writing() as db:
            for id, item in stored_items(db, given).items():
                further = tuple(row for row in found.rows[id] if row != item.photo)
                if further != item.further and (found.rows[id] or not given[id]):
                    save_item(db, replace(item, further=further))
                    self._outcomes[id] = "updated" if self._outcomes[id] == "unchanged" else self._outcomes[id]
        return found.encoded

    def _without_repeats(self) -> Iterator[Listing]:
        first: dict[str, Listing] = {}
        for listing in self._source.listings:
            if len(listing.id.encode(errors="replace")) > MAX_ID_BYTES:
                self._skipped.append(Skipped(listing.where, f"its id is longer than {MAX_ID_BYTES} bytes"))
            elif first.setdefault(listing.id, listing) is listing:
                yield listing
            else:
                reason = f"repeats the id {listing.id!r} of {first[listing.id].where}"
                self._skipped.append(Skipped(listing.where, reason))

    def _digest(self, listing: Listing, earlier: Stored | None) -> str:
        """A row that names no photo, as in a stock sheet, speaks of the photo that its item has."""
        if listing.photo:
            return self._reader.digest(listing.photo) if self._reader.can_tell(listing.photo) else UNSEEN
        if earlier and not listing.no_photo:
            return earlier.digest
        unknown = f"no item has the id {listing.id!r} yet, and no photo is given for it"
        raise PhotoError(listing.no_photo or f"{unknown}; give an image column, or a folder with --images")

    def _without_photo(self, listing: Listing, error: PhotoError) -> Stored | None:
        """List the failure. If the item came from this source, it is returned: its stock and price still follow."""
        earlier = self._stored.get(listing.id)
        name = f"{listing.photo.name}: " if listing.photo and listing.fields else ""
        kept = earlier if earlier and earlier.source == self._source.name else None
        self._skipped.append(
            Skipped(listing.where, f"{name}{error}" + "; the item keeps its earlier photo" * bool(kept))
        )
        return kept

    def _save(self, db: Connection, ready: list[tuple[Listing, str, int]]) -> None:
        """Each listing comes with the digest and the row of its photo."""
        # Read again inside the transaction, so that an edit made during a long run is kept.
        stored = stored_items(db, [listing.id for listing, _, _ in ready])
        for listing, digest, photo in ready:
            earlier = stored.get(listing.id)
            if (item := self._updated(listing, earlier, digest, photo)) != earlier:
                save_item(db, item)
            self._outcomes[item.id] = _outcome(earlier, item)

    def _updated(self, listing: Listing, earlier: Stored | None, digest: str, photo: int) -> Stored:
        earlier = earlier or Stored(listing.id, self._source.name, {}, {}, False, photo, digest)
        imported = fields.imported_fields(earlier.imported, listing, self._choices.category)
        corrected = fields.surviving_corrections(earlier.corrected, earlier.imported, imported)
        source = self._source.name if listing.photo else earlier.source
        return Stored(listing.id, source, imported, corrected, earlier.removed, photo, digest, earlier.further)

    def _report(self, renamed: int, retired: int, count: int) -> AddReport:
        outcomes = Counter(self._outcomes.values())
        return AddReport(**outcomes, renamed=renamed, retired=retired, encoded=count, skipped=tuple(self._skipped))  # type: ignore[arg-type]


def _outcome(earlier: Stored | None, item: Stored) -> str:
    if earlier is None or item.removed:
        return "still_removed" if item.removed else "added"
    return "unchanged" if replace(item, source=earlier.source) == earlier else "updated"
