"""The library's items as columns, for work that looks at all of them."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Flags, Floats, Integers
from modiste.records import Item
from modiste.store.folder import Folder, setting
from modiste.store.items import PRESENT, PUBLISHED, read_items, unknown_item
from modiste.store.photos import MAIN_SHARE, Features, read_features

Texts = NDArray[np.object_]

_COLUMNS: dict[str, tuple[Any, str]] = {
    "ids": (object, "id"),
    "categories": (str, "category"),
    "types": (object, "type"),
    "styles": (object, "coalesce(json_extract(fields, '$.style'), json_extract(fields, '$.product'), '')"),
    "audiences": (str, "coalesce(json_extract(fields, '$.audience'), '')"),
    "in_stock": (bool, "coalesce(json_extract(fields, '$.in_stock'), 1) AND json_extract(fields, '$.retired') IS NULL"),
    "published": (bool, "coalesce(json_extract(fields, '$.published'), 1)"),
    "prices": (float, "json_extract(fields, '$.price')"),
    "colours": (str, "json_extract(colours, '$[0][1]')"),
    "second_colours": (
        str,
        f"iif(json_extract(colours, '$[1][2]') >= {MAIN_SHARE}, json_extract(colours, '$[1][1]'), '')",
    ),
    "confidences": (
        float,
        """iif(json_extract(fields, '$.category') IS NULL, json_extract(guesses, '$."' || category || '"[1]'), NULL)""",
    ),
    "photos": (np.intp, "photo"),
}


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One moment's view. Items are sorted by id, and an item's position is the same in every column."""

    revision: int
    ids: Texts
    categories: NDArray[np.str_]
    types: Texts
    styles: Texts
    """'' where unknown, as for audiences."""
    audiences: NDArray[np.str_]
    in_stock: Flags
    published: Flags
    prices: Floats
    """NaN where unknown."""
    colours: NDArray[np.str_]
    """The name of each item's first colour."""
    second_colours: NDArray[np.str_]
    """'' unless it covers enough for the item to be called by it."""
    confidences: Floats
    """NaN unless the category is a guess."""
    photos: Integers
    """Each item's main photo, as a row of `features`."""
    further: Integers
    """(photos, 2): for each of the other photos, its item's position and its row."""
    features: Features
    public: tuple[str, ...] | None = None
    """In the public's view, which holds published items alone: the sources' columns that it may see."""
    worked_out: dict[object, Any] = field(default_factory=dict)
    """What others derive from this view, to be dropped with it."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    def by_item(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each row of `features` to each item's highest, over its photos."""
        highest = values[self.photos]
        np.maximum.at(highest, self.further[:, 0], values[self.further[:, 1]])
        return highest

    def of_colour(self, names: Sequence[str]) -> Flags:
        return np.isin(self.colours, names) | np.isin(self.second_colours, names)

    def __len__(self) -> int:
        return len(self.ids)


def read_catalogue(
    folder: Folder, earlier: Catalogue | None = None, public: tuple[str, ...] | None = None
) -> Catalogue:
    """Given an `earlier` view, only the items that have changed since are read."""
    with folder.reading() as db:
        revision, shown = setting(db, "revision"), "1" if public is None else PUBLISHED
        if earlier and earlier.revision == revision:
            return earlier
        if earlier and earlier.revision < revision:
            changed = [id for (id,) in db.execute("SELECT item FROM changes WHERE revision > ?", [earlier.revision])]
            fresh = _read(db, f"{shown} AND id IN (SELECT value FROM json_each(?))", json.dumps(changed))
            columns = _patched(earlier, changed, fresh)
        else:
            columns = _read(db, shown)
        others = db.execute(
            """SELECT id, other.photo FROM item_photos other JOIN items ON id = other.item AND NOT removed
            JOIN item_photos main ON main.item = id
                AND main.position = (SELECT min(position) FROM item_photos WHERE item = id)
            WHERE other.item IN (SELECT item FROM item_photos WHERE position != 0)
                AND (SELECT digest FROM photos WHERE row = other.photo)
                != (SELECT digest FROM photos WHERE row = main.photo)"""
        ).fetchall()
        features = read_features(folder, db)
    placed = [(place, photo) for id, photo in others if (place := _place(columns["ids"], id)) is not None]
    further = np.array(placed, np.intp).reshape(-1, 2)
    return Catalogue(revision, **columns, further=further, features=features, public=public)


def position_of(folder: Folder, catalogue: Catalogue, id: str) -> int:
    """For an id that a user gave: if it names no item, the error says why, unless the public asks."""
    if id not in catalogue.positions:
        with folder.reading() as db:
            raise unknown_item(db, id, hints=catalogue.public is None)
    return catalogue.positions[id]


def items_at(folder: Folder, catalogue: Catalogue, positions: Sequence[int] | Integers) -> list[Item]:
    """Whole, or as the public may see them. One that has been removed since the view was taken is still given."""
    with folder.reading() as db:
        items = read_items(db, catalogue.ids[np.asarray(positions, np.intp)].tolist(), removed_too=True)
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


def _read(db: Connection, condition: str, *arguments: str) -> dict[str, Any]:
    selected = ", ".join(expression for _, expression in _COLUMNS.values())
    cursor = db.execute(f"SELECT {selected} FROM ({PRESENT}) WHERE {condition} ORDER BY id", arguments)
    cursor.row_factory = None
    cells = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(_COLUMNS)
    return {name: np.array(own, kind) for (name, (kind, _)), own in zip(_COLUMNS.items(), cells, strict=True)}


def _patched(earlier: Catalogue, changed: Sequence[str], fresh: dict[str, Any]) -> dict[str, Any]:
    kept = np.delete(np.arange(len(earlier)), [p for id in changed if (p := _place(earlier.ids, id)) is not None])
    places = np.searchsorted(earlier.ids[kept], fresh["ids"])
    order = np.insert(kept, places, len(earlier) + np.arange(len(places)))
    return {name: np.concatenate([getattr(earlier, name), fresh[name]])[order] for name in _COLUMNS}


def _place(ids: Texts, id: str) -> int | None:
    place = bisect_left(ids, id)
    return place if place < len(ids) and ids[place] == id else None
