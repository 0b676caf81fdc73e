"""The default scorer: a graph term and one term per attribute, for every pair of items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.outfits.attributes import ATTRIBUTES, attribute_inputs
from modiste.outfits.composition_graph import CompositionGraph, Neighbours
from modiste.outfits.matching_map import AttributeMap
from modiste.store.photos import Features

PAIRS_AT_ONCE = 50_000


class Pieces(NamedTuple):
    """Items as the scorer sees them, a row each."""

    categories: Integers
    nodes: Integers
    weights: Floats
    colour: Floats
    shape: Floats
    texture: Floats

    @property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.nodes, self.weights)

    def take(self, rows: Integers) -> "Pieces":
        return Pieces._make(column[rows] for column in self)

    @staticmethod
    def join(parts: Sequence["Pieces"]) -> "Pieces":
        return Pieces._make(map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Scorer:
    graph: CompositionGraph
    maps: Mapping[str, AttributeMap]
    waves: Floats

    def pieces(self, features: Features, categories: Integers) -> Pieces:
        inputs = attribute_inputs(features, self.waves)
        codes = (self.maps[name].encode(inputs[name], categories) for name in ATTRIBUTES)
        return Pieces(categories, *self.graph.place(features.vectors, categories), *codes)

    def parts(self, pieces: Pieces, first: Integers, second: Integers) -> Floats:
        """(pairs, 4): the graph, colour, shape and texture terms of each pair."""
        terms = np.empty((len(first), 1 + len(ATTRIBUTES)))
        terms[:, 0] = self.graph.match(pieces.neighbours, first, second)
        for start in range(0, len(first), PAIRS_AT_ONCE):
            span = slice(start, start + PAIRS_AT_ONCE)
            for column, name in enumerate(ATTRIBUTES, 1):
                terms[span, column] = self.maps[name].match(
                    getattr(pieces, name), pieces.categories, first[span], second[span]
                )
        return terms

    def affinity(self, pieces: Pieces, rows: Integers, columns: Integers) -> Floats:
        """(rows, columns): the sum of each pair's terms. The columns are all of one category."""
        total = self.graph.match_all(pieces.neighbours, rows, columns)
        for name in ATTRIBUTES:
            total += self.maps[name].match_all(getattr(pieces, name), pieces.categories, rows, columns)
        return total
