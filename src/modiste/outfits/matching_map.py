"""The attribute matching map over codes: how well two colours, shapes or textures go together.

Feng et al. count matches between clusters (Eq. 7 and 8), which mostly measures popularity. Here an item
has a code per attribute, and two codes are compared by a few dot products (heads) whose weights belong to
their categories. Each head then bends once, so that a clash in one respect need not be the mirror of a match.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers, chunks, unit

CODE_LENGTH = 2.0
PAIRS_AT_ONCE = 50_000
CHANCE_SAMPLE = 256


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
                scaled.match_all(sample, kinds, rows, own).reshape(len(draws), -1).mean(axis=1)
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

    def match_all(self, codes: Floats, categories: Integers, rows: Integers, columns: Integers) -> Floats:
        """(rows, columns), where the columns are all of one category."""
        kinds = categories[rows], categories[columns[0]]
        asked, offered = codes[rows] * self.metric[kinds], codes[columns].T
        total = asked @ offered - (self.chance[kinds] + self.slopes @ self.knees)[:, None]
        width = len(offered) // len(self.knees)
        for head in np.flatnonzero(self.slopes):
            span = slice(head * width, (head + 1) * width)
            bent = np.maximum(asked[:, span] @ offered[span], self.knees[head])
            total += np.multiply(bent, self.slopes[head], out=bent)
        return total
