"""Scoring whole looks, and placing a score among random looks."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.outfits.scorer import Scorer
from modiste.records import Look, Pair, Parts

RANDOM_LOOKS = 4000
SAMPLE = 200
"""The items of each category that random looks are drawn from."""
KEPT_BASELINES = 2000

Slot = tuple[int, int]
"""A category's code, and which of a look's items of that category this is."""


class Judge:
    """Each pair and each part has its own share of a look's score."""

    def __init__(
        self, scorer: Scorer, ids: Sequence[str], stocked: int | None = None, reference: "Judge | None" = None
    ) -> None:
        """The scorer's rows past `stocked` are guests: photos that are not in the library.

        Random looks are the `reference`'s, where it has a look's categories.
        """
        self._reference = reference
        self.scorer, self.ids, self._stocked = scorer, ids, stocked
        self._draws: dict[Slot, tuple[Integers, Integers]] = {}
        self._blocks: dict[tuple[int, int], Floats] = {}
        self._baselines: dict[tuple[int, ...], Floats] = {}

    def looks(self, outfits: Sequence[Sequence[int]]) -> list[Look]:
        """Each outfit is two or more distinct rows of the scorer, in any order."""
        pairs = [list(combinations(outfit, 2)) for outfit in outfits]
        ends = np.sort(np.array([pair for group in pairs for pair in group], np.intp).reshape(-1, 2), axis=1)
        distinct, place = np.unique(ends @ [len(self.ids), 1], return_inverse=True)
        terms = self.scorer.terms(*np.divmod(distinct, len(self.ids)))[place]
        looks, start = [], 0
        for outfit, group in zip(outfits, pairs, strict=True):
            # Shares are rounded first, so that what is shown adds up whatever the order of the items.
            shares = self.scorer.shares(terms[start : start + len(group)]).round(6)
            start += len(group)
            parts = shares.sum(axis=0).round(6).tolist()
            score = round(sum(parts), 6)
            explained = tuple(
                Pair((self.ids[a], self.ids[b]), round(sum(share), 6), Parts(*share))
                for (a, b), share in zip(group, shares.tolist(), strict=True)
            )
            ids = tuple(self.ids[item] for item in outfit)
            looks.append(Look(ids, score, Parts(*parts), self._percentile(score, outfit), explained))
        return looks

    def _percentile(self, score: float, outfit: Sequence[int]) -> float:
        categories = tuple(sorted(self.scorer.categories[list(outfit)].tolist()))
        baseline = self._baseline(categories)
        below, not_above = np.searchsorted(baseline, [score - 1e-4, score + 1e-4])
        return round(50 * float(below + not_above) / len(baseline), 2)

    def _baseline(self, categories: tuple[int, ...]) -> Floats:
        if self._reference and set(categories) <= self._reference.scorer.members.keys():
            return self._reference._baseline(categories)
        if categories not in self._baselines:
            if len(self._baselines) >= KEPT_BASELINES:
                del self._baselines[next(iter(self._baselines))]
            self._baselines[categories] = self._random_scores(categories)
        return self._baselines[categories]

    def _random_scores(self, categories: tuple[int, ...]) -> Floats:
        slots = [(category, categories[:place].count(category)) for place, category in enumerate(categories)]
        terms = []
        for a, b in combinations(slots, 2):
            (rows, row_picks), (columns, column_picks) = self._draw(a), self._draw(b)
            if (a[0], b[0]) not in self._blocks:
                self._blocks[a[0], b[0]] = self.scorer.blocks(rows, columns)
            terms.append(self._blocks[a[0], b[0]][:, row_picks, column_picks])
        return np.sort(self.scorer.shares(np.array(terms)).sum(axis=(0, 1)))

    def _draw(self, slot: Slot) -> tuple[Integers, Integers]:
        """The category's sample, and which of it fills this slot in each random look."""
        if slot not in self._draws:
            category, repeat = slot
            pool = np.flatnonzero(self.scorer.categories == category)
            if self._stocked is not None and pool[0] < self._stocked:
                pool = pool[pool < self._stocked]
            random = np.random.default_rng(category)
            sample = random.permutation(pool)[:SAMPLE]
            # Further items of one category lie further along the shuffled sample, so none is worn twice.
            self._draws[slot] = sample, (random.permutation(RANDOM_LOOKS) + repeat) % len(sample)
        return self._draws[slot]
