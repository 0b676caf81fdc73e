"""The attribute matching map over codes: how well two colours, shapes or textures go together.

Feng et al. count matches between clusters (Eq. 7 and 8), which mostly measures popularity. Here an item
has a code per attribute, and two codes match by a dot product whose weights belong to their categories.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers, chunks, unit

CODE_LENGTH = 2.0
PAIRS_AT_ONCE = 50_000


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
    """(categories, categories, code), symmetric in the categories."""
    chance: Floats
    """(categories, categories): the mean match of two items drawn at random, which is shown as 0."""

    @classmethod
    def centred(cls, metric: Floats, codes: Floats, categories: Integers, wears: Floats) -> Self:
        """With `chance` measured on these items. A category that has none takes the mean of all."""
        weights = (categories == np.arange(len(metric))[:, None]) * wears
        weights[weights.sum(axis=1) == 0] = wears
        means = weights @ codes / weights.sum(axis=1, keepdims=True)
        return cls(metric.astype(np.float32), np.einsum("ad,bd,abd->ab", means, means, metric).astype(np.float32))

    def match(self, codes: Floats, categories: Integers, first: Integers, second: Integers) -> Floats:
        """The match of each item of `first` with the item of `second` in the same place."""
        matches = -self.chance[categories[first], categories[second]]
        for pairs in chunks(np.arange(len(first)), PAIRS_AT_ONCE):
            a, b = first[pairs], second[pairs]
            matches[pairs] += np.einsum("pd,pd,pd->p", codes[a], codes[b], self.metric[categories[a], categories[b]])
        return matches

    def match_all(self, codes: Floats, categories: Integers, rows: Integers, columns: Integers) -> Floats:
        """(rows, columns), where the columns are all of one category."""
        kinds = categories[rows], categories[columns[0]]
        return (codes[rows] * self.metric[kinds]) @ codes[columns].T - self.chance[kinds][:, None]
