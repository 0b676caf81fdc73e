"""The library's items as columns, for work that looks at all of them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Flags, Floats, Integers, places_in
from modiste.records import Item
from modiste.store.folder import Folder
from modiste.store.items import read_items, unknown_item
from modiste.store.photos import Features

T = TypeVar("T")
Texts = NDArray[np.object_]
KEPT = 64
"""Things of one kind that are worked out from a view and kept with it."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One moment's view. Items are sorted by id, and an item's position is the same in every column.

    The columns are plain numbers, so that a million items can be mapped from a file. Their spelt-out forms, such as
    `ids` and `types`, are made on first use, in time that grows with the catalogue.
    """

    revision: int
    columns: Mapping[str, NDArray[Any]]
    names: Mapping[str, Sequence[str]]
    """For each column of words, what its numbers stand for."""
    further: Integers
    """(photos, 2): for each of the other photos, its item's position and its row."""
    features: Features
    public: tuple[str, ...] | None = None
    """In the public's view, which holds published items alone: the sources' columns that it may see."""
    part_of: "Catalogue | None" = None
    within: Integers | None = None
    """Where these items are in the catalogue that this is a `part_of`."""
    _kept: dict[str, dict[object, Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.photos)

    @property
    def photos(self) -> Integers:
        """Each item's main photo, as a row of `features`."""
        return self.columns["photos"]

    @property
    def in_stock(self) -> Flags:
        return self.columns["in_stock"]

    @property
    def published(self) -> Flags:
        return self.columns["published"]

    @property
    def prices(self) -> Floats:
        """NaN where unknown."""
        return self.columns["prices"]

    @cached_property
    def ids(self) -> Texts:
        return np.array(self.ids_at(slice(None)), object)

    @cached_property
    def categories(self) -> NDArray[np.str_]:
        return self.mapped("categories", str, str)

    @cached_property
    def types(self) -> Texts:
        return self.mapped("types", str, object)

    @cached_property
    def audiences(self) -> NDArray[np.str_]:
        """'' where unknown."""
        return self.mapped("audiences", str, str)

    @cached_property
    def positions(self) -> Mapping[str, int]:
        return _Positions(self.columns["ids"])

    def ids_at(self, positions: Integers | slice) -> list[str]:
        return [id.decode() for id in self.columns["ids"][positions].tolist()]

    def mapped(self, column: str, convert: Callable[[str], Any], kind: type = bool) -> NDArray[Any]:
        """A function of each item's word in a column, worked out once for each word."""
        return np.array([convert(name) for name in self.names[column]], kind).take(self.columns[column])

    def having(self, column: str, words: Collection[str]) -> Flags:
        return self.mapped(column, words.__contains__)

    def tally(self, column: str, items: Integers | slice = slice(None)) -> dict[str, int]:
        """How many items have each word, the commonest first."""
        counts = np.bincount(self.columns[column][items])
        return dict(
            sorted(
                ((self.names[column][n], int(counts[n])) for n in range(len(counts)) if counts[n]),
                key=lambda e: (-e[1], e[0]),
            )
        )

    def of_colour(self, names: Collection[str]) -> Flags:
        """By an item's first colour, or by its second if that covers enough."""
        return self.having("colours", names) | self.having("second_colours", names)

    def by_item(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each row of `features` to each item's highest, over its photos."""
        highest = values[self.photos]
        np.maximum.at(highest, self.further[:, 0], values[self.further[:, 1]])
        return highest

    def showing(self, rows: Integers) -> Integers:
        """The items that have any of these photos."""
        marked = np.zeros(len(self.features.vectors), np.bool_)
        marked[rows] = True
        return np.union1d(np.flatnonzero(marked.take(self.photos)), self.further[marked[self.further[:, 1]], 0])

    def take(self, positions: Integers) -> "Catalogue":
        """Some of the items, given in rising order."""
        places, held = places_in(positions, self.further[:, 0])
        columns = {name: column.take(positions) for name, column in self.columns.items()}
        further = np.c_[places, self.further[:, 1]][held]
        within = positions if self.within is None else self.within[positions]
        return replace(self, columns=columns, further=further, part_of=self.whole, within=within, _kept={})

    @property
    def whole(self) -> "Catalogue":
        return self if self.part_of is None else self.part_of

    def for_the_public(self, columns: tuple[str, ...]) -> "Catalogue":
        def view() -> Catalogue:
            return replace(
                self.take(np.flatnonzero(self.published & ~self.columns["retired"])),
                public=columns,
                part_of=None,
                within=None,
            )

        return self.kept("public", columns, view)

    def kept(self, kind: str, key: object, work_out: Callable[[], T], most: int = KEPT) -> T:
        """Something that follows from this view, and is dropped with it."""
        own = self._kept.setdefault(kind, {})
        if (found := own.pop(key, own)) is own:
            found = work_out()
        own[key] = found
        for old in list(own)[:-most]:
            own.pop(old, None)
        return found


class _Positions(Mapping[str, int]):
    """Searches the sorted ids, until it has been asked often enough for a table to pay."""

    def __init__(self, ids: NDArray[np.bytes_]) -> None:
        self._ids, self._asked, self._table = ids, 0, dict[str, int]()

    def __getitem__(self, id: str) -> int:
        self._asked += 1
        if not self._table and self._asked > 20 + len(self) // 10:
            self._table = {own: position for position, own in enumerate(self)}
        if self._table:
            return self._table[id]
        key = id.encode(errors="surrogatepass")
        place = int(self._ids.searchsorted(np.array(key, self._ids.dtype)))
        if place == len(self) or self._ids[place] != key:
            raise KeyError(id)
        return place

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._ids.tolist())

    def __len__(self) -> int:
        return len(self._ids)


def position_of(folder: Folder, catalogue: Catalogue, id: str) -> int:
    """For an id that a user gave: if it names no item, the error says why, unless the public asks."""
    if (position := catalogue.positions.get(id)) is None:
        with folder.reading() as db:
            raise unknown_item(db, id, hints=catalogue.public is None)
    return position


def items_at(folder: Folder, catalogue: Catalogue, positions: Sequence[int] | Integers) -> list[Item]:
    """Whole, or as the public may see them. One that has been removed since the view was taken is still given."""
    with folder.reading() as db:
        items = read_items(db, catalogue.ids_at(np.asarray(positions, np.intp)), removed_too=True)
    if catalogue.public is None:
        return items
    shown = {name.casefold() for name in catalogue.public}
    private: dict[str, Any] = {"stock": None, "source": "", "confidence": None, "corrected": ()}
    return [
        replace(
            item, **private, columns={name: cell for name, cell in item.columns.items() if name.casefold() in shown}
        )
        for item in items
    ]
