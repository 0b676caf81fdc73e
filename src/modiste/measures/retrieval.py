"""Finding the one right answer among many. A tie shares its credit."""

from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats, Integers

TOPS = (1, 5, 10)


class Places(NamedTuple):
    """Where each query's answer came."""

    above: Integers
    level: Integers
    """How many share its score, itself among them."""

    @classmethod
    def of(cls, scores: Floats, answers: Integers) -> "Places":
        """`scores` is (queries, candidates)."""
        own = scores[np.arange(len(answers)), answers][:, None]
        return cls((scores > own).sum(axis=1), (scores == own).sum(axis=1))

    def within(self, top: int) -> Floats:
        """The chance of being among the `top` when ties are broken at random."""
        return np.clip((top - self.above) / self.level, 0, 1)

    def reciprocal(self) -> Floats:
        return 1 / (self.above + (self.level + 1) / 2)

    def recalls(self) -> dict[str, Floats]:
        return {f"recall@{top}": self.within(top) for top in TOPS}
