"""The one scorer contract: a graph term and one term per attribute, for every pair of items."""

import math
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers, chunks
from modiste.partition.shots import Shots

Pieces = Mapping[str, NDArray[Any]]
"""Items as one taste sees them: arrays with a row each, among them `categories`."""

Offer = Callable[[Integers], Sequence[Floats | float]]
"""From rows to their four (rows, columns) terms with the items on offer. 0.0 stands for all zeros."""

KEPT_NUMBERS = 12_000_000
"""The most affinities held for reuse."""
ROWS_AT_ONCE = 512


class Taste(Protocol):
    """Something that has an opinion of pairs. Terms come in the order graph, colour, shape, texture."""

    def prepare(self, shots: Shots) -> Pieces: ...

    def terms(self, pieces: Pieces, first: Integers, second: Integers) -> Floats:
        """(pairs, 4), for each item of `first` with the item of `second` in the same place."""

    def offer(self, pieces: Pieces, columns: Integers) -> Offer:
        """Some items of one category, made ready to be matched with many others."""

    def backing(self, pieces: Pieces, items: Integers) -> list[int]:
        """The ids of the stored outfits that speak most for these items together."""


class Voice(NamedTuple):
    weight: float
    taste: Taste
    pieces: Pieces


class Scorer:
    """A weighted sum of tastes, over a fixed list of items.

    A look's score is the mean of its pairs' terms. With `by_spread`, each part's mean is divided by its
    standard deviation plus 1, as in Eq. 9, so that one strong pair cannot carry a look.
    """

    def __init__(self, voices: Sequence[Voice], by_spread: bool = False) -> None:
        self.voices, self.by_spread = voices, by_spread
        self.categories: Integers = voices[0].pieces["categories"]
        self.members = {
            int(category): np.flatnonzero(self.categories == category) for category in np.unique(self.categories)
        }
        self._kept: OrderedDict[tuple[int, int], Floats] = OrderedDict()
        self._offers: dict[int, list[Offer]] = {}
        self._most_kept = KEPT_NUMBERS // max(map(len, self.members.values()), default=1)

    def with_guests(self, shots: Shots) -> "Scorer":
        """The same, with rows at the end for photos that are not in the library."""
        voices = [voice._replace(pieces=joined([voice.pieces, voice.taste.prepare(shots)])) for voice in self.voices]
        return Scorer(voices, self.by_spread)

    def terms(self, first: Integers, second: Integers) -> Floats:
        """(pairs, 4)"""
        return np.sum(
            [weight * taste.terms(pieces, first, second) for weight, taste, pieces in self.voices], axis=0, dtype=float
        )

    def blocks(self, rows: Integers, columns: Integers) -> Floats:
        """(4, rows, columns), where the columns are all of one category."""
        total = np.zeros((4, len(rows), len(columns)), np.float32)
        for weight, taste, pieces in self.voices:
            for part, block in zip(total, taste.offer(pieces, columns)(rows), strict=True):
                part += weight * block
        return total

    def shares(self, terms: Floats) -> Floats:
        """From one look's (pairs, 4, ...) terms to what each adds to its score."""
        return terms / (len(terms) * (terms.std(axis=0) + 1 if self.by_spread else 1))

    def affinity(self, items: Integers, pool: Integers) -> Floats:
        """(items, pool): the sum of each pair's four terms. The pool is sorted, and all of one category."""
        category = int(self.categories[pool[0]])
        members = self.members[category]
        keys, kept = [(item, category) for item in items.tolist()], self._kept
        for some in chunks(np.array([key[0] for key in keys if key not in kept], np.intp), ROWS_AT_ONCE):
            if category not in self._offers:
                self._offers[category] = [taste.offer(pieces, members) for _, taste, pieces in self.voices]
            total = np.zeros((len(some), len(members)), np.float32)
            for voice, offer in zip(self.voices, self._offers[category], strict=True):
                total += voice.weight * sum(offer(some))
            kept.update(((row, category), own.copy()) for row, own in zip(some.tolist(), total, strict=True))
        rows = [kept[key] for key in keys]
        places = None if len(pool) == len(members) else np.searchsorted(members, pool)
        for key in keys:
            kept.move_to_end(key)
        while len(kept) > self._most_kept:
            kept.popitem(last=False)
        table = np.array(rows, np.float32).reshape(len(items), len(members))
        return table if places is None else table.take(places, axis=1)

    def score(self, look: Sequence[int]) -> float:
        """Of a look in the order that a search filled it, whose affinities are then at hand."""
        if self.by_spread:
            return float(self.completions(look[:-1], np.array(look[-1:]))[0])
        rows = np.array(look)
        return sum(float(self.affinity(rows[:n], rows[n : n + 1]).sum()) for n in range(1, len(rows))) / math.comb(
            len(rows), 2
        )

    def completions(self, given: Sequence[int], candidates: Integers) -> Floats:
        """The score of the look that each candidate, of any category, makes with the `given` items."""
        rows, scores = np.array(given, np.intp), np.empty(len(candidates))
        fixed = self.terms(*np.array(list(combinations(given, 2))).T) if len(given) > 1 else np.zeros((0, 4))
        for category in np.unique(self.categories[candidates]):
            among = self.categories[candidates] == category
            pool, place = np.unique(candidates[among], return_inverse=True)
            terms = np.concatenate(
                [np.repeat(fixed[..., None], len(pool), axis=2), self.blocks(rows, pool).swapaxes(0, 1)]
            )
            scores[among] = self.shares(terms).sum(axis=(0, 1))[place]
        return scores

    def extensions(self, look: Sequence[int], score: float, pool: Integers) -> Floats:
        """As `completions`, for a look whose score is known and a pool that `affinity` takes, and so quicker."""
        if self.by_spread:
            return self.completions(look, pool)
        pairs = len(look) * (len(look) - 1) / 2
        return (score * pairs + self.affinity(np.array(look), pool).sum(axis=0, dtype=float)) / (pairs + len(look))

    def backing(self, items: Sequence[int]) -> list[int]:
        return [id for _, taste, pieces in self.voices for id in taste.backing(pieces, np.array(items))]


def joined(parts: Sequence[Pieces]) -> Pieces:
    return parts[0] if len(parts) == 1 else {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
