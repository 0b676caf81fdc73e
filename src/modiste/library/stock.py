"""Adding, correcting and drawing items."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from dataclasses import replace as replaced
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modiste.errors import InputError
from modiste.language.garments import parse_category
from modiste.library.views import StrPath, Views, many
from modiste.progress import Progress, silent
from modiste.records import AddReport, Item
from modiste.store.catalogue import items_at, position_of
from modiste.store.items import main_photo, read_items
from modiste.store.photos import Picture, read_picture
from modiste.store.snapshots import save_snapshot

if TYPE_CHECKING:
    from PIL.Image import Image

    from modiste.reports.cards import Card
    from modiste.reports.drawing import Drawable

EDITS_BEHIND = 200
"""So many edited items may be read from the database whenever the library is opened."""


class Stock(Views):
    """The part of `Library` that keeps and draws items."""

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
        name: str | None = None,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> AddReport:
        """Add or update items from a photo, a folder, a zip, a table, a shop's export or a research data set.

        `images` is a folder in which to find a table's photos by file name or id; without it, links are downloaded,
        once unless `refresh`, and from private addresses only with `allow_private`. `columns` gives your own heading
        for a field. `category` goes to every item whose table gives it none. An id that has another photo from another
        source is skipped, unless it is given a `prefix` or `replace` is set. With `to`, the photos are more photos of
        that item. `retire` takes this source's other items to be gone, and `dry_run` only lists what would change.
        `name` stands for the source in place of its path. `cluster` is the address of a Dask scheduler to encode on.
        """
        from modiste.ingest.adding import Addition, Choices
        from modiste.ingest.further import attach
        from modiste.sources.recognition import read_source

        if category is not None:
            parse_category(category)
        if to is not None and (dry_run or retire):
            raise InputError("--to cannot be used with --dry-run or --retire.")
        listed = read_source(Path(source).expanduser(), Path(images).expanduser() if images else None, prefix, columns)
        listed = replaced(listed, name=name) if name and not listed.is_shop else listed
        choices = Choices(category, replace, retire, allow_private, refresh, cluster)
        if dry_run:
            return Addition(self._folder, listed, choices, progress).preview()
        if to is not None:
            position_of(self._folder, self._catalogue, to)
        if self.model or not self._folder.exists:
            _ = self._encoder  # Refuses a missing or another model before anything changes.
        with self._folder.job("add"):
            if not self._folder.exists:
                self._folder.create(model=asdict(self._encoder.spec.checkpoint))
            if to is None:
                report = Addition(self._folder, listed, choices, progress).run(lambda: self._encoder)
            else:
                report = attach(self._folder, to, listed, lambda: self._encoder, progress)
        if report.added or report.updated or report.renamed or report.retired:
            save_snapshot(self._folder, self._catalogue)
        if report.encoded:
            self._tuned.get_ready(progress)
        return report

    def items(
        self,
        ids: str | Sequence[str] | None = None,
        *,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
    ) -> list[Item]:
        """The items with these ids, in that order, or all of them. `where` is a filter such as `"price<80"`."""
        if self._public is None and not (category or where):  # This much works even when the arrays are damaged.
            with self._folder.reading() as db:
                return read_items(db, None if ids is None else many(ids))
        catalogue = self._catalogue
        return items_at(self._folder, catalogue, self._chosen(catalogue, category, where, ids))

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
        save_snapshot(self._folder, self._catalogue, behind=EDITS_BEHIND)
        return self.items(ids)

    def remove(self, ids: str | Sequence[str], *, undo: bool = False) -> int:
        """Hide items from everything, and from later imports too, or bring them back. Returns how many changed."""
        from modiste.ingest.editing import set_removed

        return set_removed(self._folder, many(ids), removed=not undo)

    def picture(self, id: str, kind: Picture = "working") -> "Image":
        """An item's `working` copy, its `thumbnail` or its foreground `mask`."""
        from modiste.reports.cards import opened

        return opened(self.picture_file(id, kind))

    def picture_file(self, id: str, kind: Picture = "working") -> bytes:
        """As `picture`, in the bytes of a JPEG or, for the mask, a PNG."""
        with self._folder.reading() as db:
            return read_picture(db, main_photo(db, id, published=self._public is not None), kind)

    def draw(self, results: "Drawable", path: StrPath) -> None:
        """Write looks, rankings or trends to a `.png`, `.jpg` or `.html` file."""
        from modiste.reports.drawing import draw

        draw(results, self.card, Path(path).expanduser())

    def card(self, name: str) -> "Card":
        """An item, or a photo outside the library, with its pictures: what boards and pages are made of."""
        from modiste.reports.cards import Card

        catalogue = self._catalogue
        if not isinstance(found := self._find(catalogue, name), int):
            return Card.of_photo(name, found)
        (item,), row = items_at(self._folder, catalogue, [found]), int(catalogue.photos[found])
        with self._folder.reading() as db:
            return Card.of_item(item, read_picture(db, row, "working"), read_picture(db, row, "mask"))
