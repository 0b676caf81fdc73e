"""Paging through the catalogue, and finding what in it needs putting right."""

from collections.abc import Collection, Sequence

from modiste.errors import InputError
from modiste.library.stock import Stock
from modiste.library.views import many
from modiste.records import Category, Colour, Duplicate, Guess, Method, Order, Overview, Page
from modiste.store import columns
from modiste.store.catalogue import items_at
from modiste.store.items import main_photo
from modiste.store.photos import guesses_for


class Browsing(Stock):
    def browse(
        self,
        *,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
        order: str = "id",
        offset: int = 0,
        limit: int = 100,
    ) -> Page:
        """Some of the items that pass the filters, in order of `id`, `newest`, `cheapest`, `dearest` or `doubtful`."""
        from modiste.search.orders import ordered

        orders = [own for own in Order if self._public is None or own is not Order.DOUBTFUL]
        if order not in orders:
            raise InputError(f"{order!r} is not an order. Choose from {', '.join(orders)}.", "order")
        if min(offset, limit) < 0:
            raise InputError("An offset and a limit are 0 or more.", "offset" if offset < 0 else "limit")
        catalogue = self._catalogue
        found = ordered(catalogue, self._chosen(catalogue, category, where), Order(order))
        return Page(len(found), offset, tuple(items_at(self._folder, catalogue, found[offset : offset + limit])))

    def overview(self) -> Overview:
        """What the library holds. One that has not been made yet holds nothing."""
        from modiste.outfits.lessons import stamp
        from modiste.vision.colour_names import typical_hex

        if not self._folder.exists:
            return Overview(0, {}, (), False, ())
        catalogue = self._catalogue
        sizes = catalogue.tally("categories")
        return Overview(
            len(catalogue),
            {category: sizes[category] for category in Category if category in sizes},
            tuple(
                Colour(typical_hex(name), name, n / len(catalogue)) for name, n in catalogue.tally("colours").items()
            ),
            bool((catalogue.prices >= 0).any()),
            tuple(method for method in Method if method is Method.DEFAULT or method in stamp(self._folder)),
        )

    def columns(self) -> list[str]:
        """The fields and columns that `where` can filter on."""
        catalogue = self._catalogue
        return [*columns.fields(catalogue), *columns.headings(self._folder, catalogue)]

    def guesses(self, id: str) -> list[Guess]:
        """What an item's photo shows, the likeliest first."""
        with self._folder.reading() as db:
            return guesses_for(db, main_photo(db, id, published=self._public is not None))

    def duplicates(self) -> list[Duplicate]:
        """Pairs of items that seem to show the same thing, the likeliest first."""
        from modiste.search.duplicates import find_duplicates

        return find_duplicates(self._folder, self._catalogue)

    def keep_apart(self, items: Sequence[str]) -> None:
        """Say that two items are not duplicates, so that they are not listed again."""
        from modiste.search.duplicates import keep_apart

        if len(found := {item.id for item in self.items(many(items))}) != 2:
            raise InputError("Name two items.", "items")
        keep_apart(self._folder, *found)
