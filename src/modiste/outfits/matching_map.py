"""The attribute matching map over codes: how well two colours, shapes or textures go together.

Feng et al. count matches between clusters (Eq. 7 and 8), which mostly measures popularity. Here an item
has a code per attribute, and two codes are compared by a few dot products (heads) whose weights belong to
their categories. Each head then bends once, so that a clash in one respect need not be the mirror of a match.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers, chunks, unit

CODE_LENGTH = 2.0
PAIRS_AT_ONCE = 50_000
CHANCE_SAMPLE = 256
ROWS_IN_CACHE = 24


@dataclass(frozen=True)
class PartEncoder:
    """The network that gives one attribute's code."""

    hidden: Floats
    """(inputs, hidden). Standardising the inputs, and erasing colour from them, are folded in."""
    hidden_bias: Floats
    """(categories, hidden)"""
    output: Floats
    """(hidden, code)"""
    output_bias: Floats

    def encode(self, inputs: Floats, categories: Integers) -> Floats:
        hidden = np.maximum(inputs @ self.hidden + self.hidden_bias[categories], 0)
        return CODE_LENGTH * unit(hidden @ self.output + self.output_bias)


@dataclass(frozen=True)
class MatchingMap:
    metric: Floats
    """(categories, categories, code), symmetric in the categories. The heads take equal slices of the code."""
    knees: Floats
    """(heads,) where each head bends."""
    slopes: Floats
    """(heads,) how much steeper it is above that."""
    chance: Floats
    """(categories, categories): the mean match of two items drawn at random, which is shown as 0."""

    @classmethod
    def plain(cls, weights: Sequence[float], categories: int, knee: float = 0, slope: float = 0) -> Self:
        """One head, the same for all categories."""
        metric = np.broadcast_to(np.array(weights, np.float32), (categories, categories, len(weights)))
        knees, slopes = np.array([[knee], [slope]], np.float32)
        return cls(metric, knees, slopes, np.zeros((categories,) * 2, np.float32))

    def adjusted(self, emphasis: float, codes: Floats, categories: Integers, wears: Floats) -> Self:
        """Scaled, with `chance` measured on these items. A category that has none borrows from all."""
        scaled = replace(self, metric=self.metric * emphasis, knees=self.knees * emphasis, chance=0 * self.chance)
        random, draws = np.random.default_rng(0), []
        for category in range(len(self.metric)):
            own = wears * (categories == category)
            weights = own if own.sum() else wears
            draws.append(random.choice(len(codes), CHANCE_SAMPLE, p=weights / weights.sum()))
        sample, kinds = codes[np.concatenate(draws)], np.repeat(np.arange(len(draws)), CHANCE_SAMPLE)
        rows = np.arange(len(sample))
        means = np.array(
            [
                scaled.offer(sample, kinds, own)(rows).reshape(len(draws), -1).mean(axis=1)
                for own in chunks(rows, CHANCE_SAMPLE)
            ]
        )
        return replace(scaled, chance=(means + means.T) / 2)

    def match(self, codes: Floats, categories: Integers, first: Integers, second: Integers) -> Floats:
        """The match of each item of `first` with the item of `second` in the same place."""
        matches = -self.chance[categories[first], categories[second]]
        for pairs in chunks(np.arange(len(first)), PAIRS_AT_ONCE):
            a, b = first[pairs], second[pairs]
            products = codes[a] * codes[b] * self.metric[categories[a], categories[b]]
            heads = products.reshape(len(pairs), len(self.knees), -1).sum(axis=2)
            matches[pairs] += (heads + self.slopes * np.maximum(heads - self.knees, 0)).sum(axis=1)
        return matches

    def offer(self, codes: Floats, categories: Integers, columns: Integers) -> Callable[[Integers], Floats]:
        """From rows to their (rows, columns) matches, where the columns are all of one category.

        Each knee rides in its head's product as one more number, so that one product gives every head's distance from
        its knee. A bent head is then a sum of that distance and its size.
        """
        kind, heads, halves = categories[columns[0]], len(self.knees), (self.slopes / 2).astype(np.float32)
        metric, constant = self.metric[:, kind], (self.knees.sum() - self.chance[:, kind]).astype(np.float32)
        by_head = np.ones((heads, codes.shape[1] // heads + 1, len(columns)), np.float32)
        by_head[:, :-1] = codes.take(columns, axis=0).T.reshape(heads, -1, len(columns))

        def matches(rows: Integers) -> Floats:
            kinds, total = categories[rows], np.empty((len(rows), len(columns)), np.float32)
            asked = np.empty((heads, len(rows), by_head.shape[1]), np.float32)
            asked[..., :-1] = (
                (codes[rows] * metric[kinds]).reshape(len(rows), heads, by_head.shape[1] - 1).swapaxes(0, 1)
            )
            asked[..., -1] = -self.knees[:, None]
            for start in range(0, len(rows), ROWS_IN_CACHE):
                distances = (asked[:, start : start + ROWS_IN_CACHE] @ by_head).reshape(heads, -1)
                own = np.dot(1 + halves, distances)
                own += np.dot(halves, np.abs(distances, out=distances))
                total[start : start + ROWS_IN_CACHE] = own.reshape(-1, len(columns))
            total += constant[kinds, None]
            return total

        return matches
