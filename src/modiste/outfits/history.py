"""Stored outfits as the methods learn from them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from modiste.arrays import Floats, Integers
from modiste.partition.attributes import CATEGORIES
from modiste.partition.shots import shot_keys
from modiste.records import Outfit, Verdict
from modiste.store.catalogue import Catalogue
from modiste.store.outfits import StoredOutfit

APPROVED = 2.0
"""A look that the user chose counts for this many that were merely worn."""


@dataclass(frozen=True)
class History:
    keys: Integers
    """Sorted: the `shot_keys` of every piece in it."""
    outfits: list[Integers]
    """Each as rows of `keys`, oldest first."""
    ids: Integers
    weights: Floats
    """From likes and approvals, with a mean of 1."""
    seasons: Integers
    """From dates, numbered in order of time."""
    periods: Integers
    """From `learn --update`."""
    rejected: list[Integers]

    @classmethod
    def of(cls, stored: Sequence[StoredOutfit], catalogue: Catalogue) -> Self | None:
        """Items that the library lacks are left out, and so is an outfit that this leaves with one piece."""
        keys, positions = shot_keys(catalogue), catalogue.positions
        known = [
            (entry, np.unique(keys[[positions[id] for id in entry.outfit.items if id in positions]]))
            for entry in stored
        ]
        usable = [(entry, worn) for entry, worn in known if len(worn) > 1]
        liked = [(entry, worn) for entry, worn in usable if entry.outfit.verdict is not Verdict.REJECTED]
        if not liked:
            return None
        distinct = np.unique(np.concatenate([worn for _, worn in usable]))
        weights = np.array([_weight(entry.outfit) for entry, _ in liked])
        return cls(
            keys=distinct,
            outfits=[np.searchsorted(distinct, worn) for _, worn in liked],
            ids=np.array([entry.id for entry, _ in liked]),
            weights=weights / weights.mean(),
            seasons=np.unique([half_year(entry.outfit.date) for entry, _ in liked], return_inverse=True)[1],
            periods=np.unique([entry.period for entry, _ in liked], return_inverse=True)[1],
            rejected=[
                np.searchsorted(distinct, worn) for entry, worn in usable if entry.outfit.verdict is Verdict.REJECTED
            ],
        )

    @property
    def categories(self) -> Integers:
        return self.keys % len(CATEGORIES)

    @property
    def habits(self) -> Floats:
        """(categories,) the share of outfits that hold each."""
        categories = self.categories
        held = np.concatenate([np.unique(categories[outfit]) for outfit in self.outfits])
        return np.bincount(held, minlength=len(CATEGORIES)) / len(self.outfits)

    def signature(self, *settings: float) -> str:
        looks = [*self.outfits, *self.rejected]
        arrays: list[ArrayLike] = [settings, self.keys, self.ids, self.weights, self.seasons, self.periods]
        return hashlib.sha256(np.concatenate([*arrays, [len(look) for look in looks], *looks]).tobytes()).hexdigest()


def half_year(date: str | None) -> str:
    """Such as `2023-H1`; the year alone where that is all the date says."""
    return "" if date is None else date[:4] + ("" if len(date) < 7 else "-H1" if date[5:7] <= "06" else "-H2")


def _weight(outfit: Outfit) -> float:
    """By the log of its likes, so that none still counts and one runaway success does not drown the rest."""
    return (1 + np.log1p(max(outfit.likes or 0, 0))) * (APPROVED if outfit.verdict is Verdict.APPROVED else 1)
