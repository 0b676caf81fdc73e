"""Adding, correcting and drawing items.

Methods import what they alone need, since a command's start-up is most of its time.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modiste.encoders.encoder import Encoder
from modiste.encoders.spec import DEFAULT_MODEL, Checkpoint
from modiste.errors import InputError, LibraryError, PhotoError
from modiste.language.garments import parse_category
from modiste.progress import Progress, silent
from modiste.records import AddReport, Item
from modiste.store.catalogue import Catalogue, position_of, read_catalogue
from modiste.store.folder import Folder
from modiste.store.items import read_items
from modiste.store.photos import Analysis, Picture, Treatment, read_picture
from modiste.store.tunings import current_tuning

if TYPE_CHECKING:
    from PIL.Image import Image

    from modiste.reports.cards import Card
    from modiste.reports.drawing import Drawable
    from modiste.search.tuned import Tuned

StrPath = str | os.PathLike[str]


class Stock:
    """The part of `Library` that keeps and draws items."""

    def __init__(self, path: StrPath | None = None, model: StrPath | None = None) -> None:
        self.path = Path(path or os.environ.get("MODISTE_LIBRARY") or "modiste-library").expanduser().absolute()
        self._folder = Folder(self.path)
        self._model = os.fspath(model) if model else None
        self._last_catalogue: Catalogue | None = None
        self._encoders: dict[Checkpoint, Encoder] = {}
        self._last_tuned: tuple[object, Tuned] | None = None

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def add(
        self,
        source: StrPath,
        *,
        images: StrPath | None = None,
        category: str | None = None,
        columns: Mapping[str, str] | None = None,
        prefix: str = "",
        replace: bool = False,
        to: str | None = None,
        retire: bool = False,
        dry_run: bool = False,
        allow_private: bool = False,
        refresh: bool = False,
        progress: Progress = silent,
    ) -> AddReport:
        """Add or update items from a photo, a folder, a zip, a table, a shop's export or a research data set.

        `images` is a folder in which to find a table's photos by file name or id; without it, links are downloaded,
        once unless `refresh`, and from private addresses only with `allow_private`. `columns` gives your own heading
        for a field. `category` goes to every item whose table gives it none. An id that has another photo from another
        source is skipped, unless it is given a `prefix` or `replace` is set. With `to`, the photos are more photos of
        that item. `retire` takes this source's other items to be gone, and `dry_run` only lists what would change.
        """
        from modiste.ingest.adding import Addition, Choices
        from modiste.ingest.further import attach
        from modiste.sources.recognition import read_source

        if category is not None:
            parse_category(category)
        if to is not None and (dry_run or retire):
            raise InputError("--to cannot be used with --dry-run or --retire.")
        listed = read_source(Path(source).expanduser(), Path(images).expanduser() if images else None, prefix, columns)
        choices = Choices(category, replace, retire, allow_private, refresh)
        if dry_run:
            return Addition(self._folder, listed, choices, progress).preview()
        if to is not None:
            self._position(to)
        if self._model or not self._folder.exists:
            _ = self._encoder  # Refuses a missing or another model before anything changes.
        with self._folder.job("add"):
            if not self._folder.exists:
                self._folder.create(model=asdict(self._encoder.spec.checkpoint))
            if to is None:
                report = Addition(self._folder, listed, choices, progress).run(lambda: self._encoder)
            else:
                report = attach(self._folder, to, listed, lambda: self._encoder, progress)
        if report.encoded:
            self._tuned.get_ready(progress)
        return report

    def items(self, ids: str | Sequence[str] | None = None, *, category: str | Collection[str] = ()) -> list[Item]:
        """The items with these ids, in that order, or all of them."""
        wanted = [parse_category(word) for word in many(category)]
        with self._folder.reading() as db:
            found = read_items(db, None if ids is None else many(ids))
        return [item for item in found if not wanted or item.category in wanted]

    def has(self, id: str) -> bool:
        """Whether an item has this id."""
        return self._folder.exists and id in self._catalogue.positions

    def edit(
        self,
        ids: str | Sequence[str],
        *,
        reset: str | Collection[str] = (),
        photo: StrPath | int | None = None,
        mask: StrPath | None = None,
        **changes: Any,
    ) -> list[Item]:
        """Correct category, type, title, caption, price, stock, in_stock, published, audience, product or style.

        None makes a field unknown. `photo` chooses the main one: a file, or a number from 1 among the item's own.
        `mask` is a picture of that photo's shape, white or opaque on the item. `reset` names corrections to drop,
        so that the imported values show again; `photos` drops those given with `add(to=...)`.
        """
        from modiste.ingest import editing
        from modiste.ingest.fields import EDITABLE

        named, encoder = many(ids), lambda: self._encoder
        if not (changes or reset or photo is not None or mask):
            raise InputError(f"Say what to change: {', '.join(EDITABLE)}, photo or mask.")
        if (photo is not None or mask) and len(named) != 1:
            raise InputError("A photo or a mask belongs to one item. Give one id.")
        editing.edit(self._folder, named, changes, many(reset), encoder)
        if photo is not None:
            editing.set_main_photo(
                self._folder, named[0], photo if isinstance(photo, int) else Path(photo).expanduser(), encoder
            )
        if mask:
            editing.set_mask(self._folder, named[0], Path(mask).expanduser(), encoder)
        return self.items(ids)

    def remove(self, ids: str | Sequence[str], *, undo: bool = False) -> int:
        """Hide items from everything, and from later imports too, or bring them back. Returns how many changed."""
        from modiste.ingest.editing import set_removed

        return set_removed(self._folder, many(ids), removed=not undo)

    def picture(self, id: str, kind: Picture = "working") -> "Image":
        """An item's `working` copy, its `thumbnail` or its foreground `mask`."""
        from modiste.reports.cards import opened

        row = int(self._catalogue.photos[self._position(id)])
        with self._folder.reading() as db:
            return opened(read_picture(db, row, kind))

    def draw(self, results: "Drawable", path: StrPath) -> None:
        """Write looks, rankings or trends to a `.png`, `.jpg` or `.html` file."""
        from modiste.reports.drawing import draw

        draw(results, self.card, Path(path).expanduser())

    def card(self, name: str) -> "Card":
        """An item, or a photo outside the library, with its pictures: what boards and pages are made of."""
        from modiste.reports.cards import Card

        found = self._find(name)
        if not isinstance(found, int):
            return Card.of_photo(name, found)
        row = int(self._catalogue.photos[found])
        with self._folder.reading() as db:
            return Card.of_item(
                read_items(db, [name])[0], read_picture(db, row, "working"), read_picture(db, row, "mask")
            )

    def _position(self, id: str) -> int:
        return position_of(self._folder, self._catalogue, id)

    def _find(self, name: str) -> int | Analysis:
        """An id wins over a file of the same name."""
        if name in self._catalogue.positions or not os.path.isfile(os.path.expanduser(name)):  # noqa: PTH111, PTH113 (they never raise)
            return self._position(name)
        from modiste.ingest.analysis import Analyser
        from modiste.ingest.contents import read_content

        try:
            content, digest = read_content(Path(name).expanduser())
            return Analyser(self._encoder).analyse(content, Treatment(digest, None))
        except PhotoError as error:
            raise PhotoError(f"{name}: {error}.") from error

    @property
    def _catalogue(self) -> Catalogue:
        if self._last_catalogue is None or self._last_catalogue.revision != self._folder.setting("revision"):
            self._last_catalogue = read_catalogue(self._folder)
        return self._last_catalogue

    @property
    def _tuned(self) -> "Tuned":
        from modiste.search.tuned import Tuned, vocabulary_stamp

        catalogue = self._catalogue
        state = catalogue.revision, vocabulary_stamp(self._folder)
        if self._last_tuned is None or self._last_tuned[0] != state:
            self._last_tuned = (
                state,
                Tuned(self._folder, catalogue, lambda: self._encoder, current_tuning(self._folder)),
            )
        return self._last_tuned[1]

    @property
    def _encoder(self) -> Encoder:
        own = Checkpoint(**self._folder.setting("model")) if self._folder.exists else None
        wanted = (
            own
            if own and self._model in (None, own.name)
            else Checkpoint(self._model or os.environ.get("MODISTE_MODEL") or DEFAULT_MODEL)
        )
        if wanted not in self._encoders:
            encoder = Encoder(wanted)
            self._encoders = {wanted: encoder, encoder.spec.checkpoint: encoder}
        if own and self._encoders[wanted].spec.checkpoint.fingerprint != own.fingerprint:
            raise LibraryError(
                f"This library's vectors come from {own.name}. To use {self._model}, start another library, "
                "or switch this one with `modiste check --model`."
            )
        return self._encoders[wanted]


def many(values: Any) -> list[Any]:
    """A lone string is one value, not its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)
