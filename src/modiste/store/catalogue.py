"""The library's items as columns, for work that looks at all of them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Flags, Floats, Integers
from modiste.store.folder import Folder
from modiste.store.items import PRESENT, unknown_item
from modiste.store.photos import Features, read_features

Texts = NDArray[np.object_]


@dataclass(frozen=True)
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
    photos: Integers
    """Each item's main photo, as a row of `features`."""
    further: Integers
    """(photos, 2): for each of the other photos, its item's position and its row."""
    features: Features

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    def by_item(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each row of `features` to each item's highest, over its photos."""
        highest = values[self.photos]
        np.maximum.at(highest, self.further[:, 0], values[self.further[:, 1]])
        return highest

    def __len__(self) -> int:
        return len(self.ids)


def read_catalogue(folder: Folder) -> Catalogue:
    with folder.reading() as db:
        revision = db.execute("SELECT value FROM settings WHERE name = 'revision'").fetchone()[0]
        rows = db.execute(
            f"""SELECT id, category, type,
                coalesce(json_extract(fields, '$.style'), json_extract(fields, '$.product'), ''),
                coalesce(json_extract(fields, '$.audience'), ''),
                coalesce(json_extract(fields, '$.in_stock'), 1) AND json_extract(fields, '$.retired') IS NULL,
                coalesce(json_extract(fields, '$.published'), 1),
                json_extract(fields, '$.price'), photo
            FROM ({PRESENT}) ORDER BY id"""
        ).fetchall()
        others = db.execute(
            """SELECT id, other.photo FROM item_photos other JOIN items ON id = other.item AND NOT removed
            JOIN item_photos main ON main.item = id
                AND main.position = (SELECT min(position) FROM item_photos WHERE item = id)
            WHERE other.item IN (SELECT item FROM item_photos WHERE position != 0)
                AND (SELECT digest FROM photos WHERE row = other.photo)
                != (SELECT digest FROM photos WHERE row = main.photo)"""
        ).fetchall()
        features = read_features(folder, db)
    types = (object, str, object, object, str, bool, bool, float, np.intp)
    columns: list[Any] = [np.array([row[index] for row in rows], kind) for index, kind in enumerate(types)]
    further = np.array([(bisect_left(columns[0], id), photo) for id, photo in others], np.intp).reshape(-1, 2)
    return Catalogue(revision, *columns, further, features)  # type: ignore[call-arg]


def position_of(folder: Folder, catalogue: Catalogue, id: str) -> int:
    """For an id that a user gave: if it names no item, the error says why."""
    if id not in catalogue.positions:
        with folder.reading() as db:
            raise unknown_item(db, id)
    return catalogue.positions[id]
