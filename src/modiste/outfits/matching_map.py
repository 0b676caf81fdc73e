"""The learned attribute matching map: how well two colours, shapes or textures go together.

Feng et al. count matches between clusters (Eq. 7 and 8), which mostly measures popularity. Here each
attribute has a small network that gives an item a code, and two codes match by a weighted dot product
whose weights belong to the pair of categories.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers, unit

CODE_LENGTH = 2.0


@dataclass(frozen=True)
class AttributeMap:
    hidden: Floats
    """(inputs, hidden). Standardising the inputs is folded in."""
    hidden_bias: Floats
    """(categories, hidden)"""
    output: Floats
    """(hidden, code)"""
    output_bias: Floats
    metric: Floats
    """(categories, categories, code), symmetric in the categories."""
    chance: Floats
    """(categories, categories): the mean match of two worn items drawn at random, which is shown as 0."""

    def encode(self, inputs: Floats, categories: Integers) -> Floats:
        hidden = np.maximum(inputs @ self.hidden + self.hidden_bias[categories], 0)
        return CODE_LENGTH * unit(hidden @ self.output + self.output_bias)

    def match(self, codes: Floats, categories: Integers, first: Integers, second: Integers) -> Floats:
        """The match of each item of `first` with the item of `second` in the same place."""
        kinds = categories[first], categories[second]
        return np.einsum("pd,pd,pd->p", codes[first], codes[second], self.metric[kinds]) - self.chance[kinds]

    def match_all(self, codes: Floats, categories: Integers, rows: Integers, columns: Integers) -> Floats:
        """(rows, columns), where the columns are all of one category."""
        kinds = categories[rows], categories[columns[0]]
        return (codes[rows] * self.metric[kinds]) @ codes[columns].T - self.chance[kinds][:, None]

    def centred(self, inputs: Floats, categories: Integers, wears: Floats) -> Self:
        """The map with `chance` measured on these items. A category that nobody wore takes the mean of all."""
        weights = (categories == np.arange(len(self.metric))[:, None]) * wears
        weights[weights.sum(axis=1) == 0] = wears
        means = weights @ self.encode(inputs, categories) / weights.sum(axis=1, keepdims=True)
        return replace(self, chance=np.einsum("ad,bd,abd->ab", means, means, self.metric).astype(np.float32))
