"""Photos as the scoring methods take them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.arrays import Integers
from modiste.partition.attributes import CATEGORIES, category_codes
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.photos import Analysis, Features, Picture, read_picture


@dataclass(frozen=True)
class Shots:
    features: Features
    categories: Integers
    picture: Callable[[int, Picture], bytes]
    """From a row of the two above to one of its pictures."""

    def __len__(self) -> int:
        return len(self.categories)

    @classmethod
    def stored(cls, folder: Folder, catalogue: Catalogue, keys: Integers) -> Self:
        photos, categories = np.divmod(keys, len(CATEGORIES))

        def picture(row: int, kind: Picture) -> bytes:
            with folder.reading() as db:
                return read_picture(db, int(photos[row]), kind)

        return cls(catalogue.features.take(photos), categories, picture)

    @classmethod
    def analysed(cls, photos: Sequence[Analysis]) -> Self:
        categories = category_codes(np.array([photo.category for photo in photos]))
        return cls(
            Features.join([photo.features for photo in photos]),
            categories,
            lambda row, kind: photos[row].pictures[kind],
        )


def shot_keys(catalogue: Catalogue) -> Integers:
    """One number per item for its photo and category, which are all that a method knows of it."""
    return catalogue.photos * len(CATEGORIES) + catalogue.mapped("categories", CATEGORIES.index, np.int64)
