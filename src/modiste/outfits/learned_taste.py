"""The default method: a partitioned embedding of the stored features, a smoothed graph and a learned map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers
from modiste.outfits.composition_graph import CompositionGraph, Neighbours
from modiste.outfits.edges import Precedents, count_periods, wearing
from modiste.outfits.history import History
from modiste.outfits.matching_map import MatchingMap, PartEncoder
from modiste.outfits.scorer import Pieces
from modiste.partition.attributes import ATTRIBUTES, attribute_inputs, colour_waves
from modiste.partition.erasure import Recoloured
from modiste.partition.shots import Shots
from modiste.progress import Progress, silent

EMPHASIS = {"colour": 1.3, "shape": 1.0, "texture": 1.0}
"""Colour overfits least, and so earns more weight on unseen outfits than training gives it."""


@dataclass(frozen=True)
class LearnedTaste:
    waves: Floats
    encoders: Mapping[str, PartEncoder]
    maps: Mapping[str, MatchingMap]
    graph: CompositionGraph
    precedents: Precedents

    @classmethod
    def fit(
        cls,
        history: History,
        shots: Shots,
        recoloured: Recoloured,
        seed: int,
        progress: Progress = silent,
        independent: bool = True,
    ) -> Self:
        """`shots` are those of `history.keys`. Without `independent`, the independence loss is left out."""
        from modiste.outfits.training import train

        worn = wearing(history.outfits, len(shots))
        weights = count_periods(worn, history.weights, history.periods)[1]
        weights = (weights / weights.mean()).clip(min=1e-4)  # Many updates would fade the first period to nothing.
        waves = colour_waves(np.random.default_rng(seed))
        inputs = attribute_inputs(shots.features, waves)
        # The networks need many outfits to learn anything, so for them an old period fades more slowly.
        softened = replace(history, weights=history.weights * np.sqrt(weights / history.weights).clip(min=0.25))
        trained = train(inputs, softened, recoloured, seed, progress, independent)
        maps = {
            name: map.adjusted(
                EMPHASIS[name], encoder.encode(inputs[name], shots.categories), shots.categories, weights @ worn
            )
            for name, (encoder, map) in trained.items()
        }
        signed = np.concatenate(
            [weights, np.full(len(history.rejected), -weights[history.periods == history.periods.max()].mean())]
        )
        every = wearing([*history.outfits, *history.rejected], len(shots))
        graph = CompositionGraph.build(shots.features.vectors, shots.categories, every, signed)
        return cls(
            waves, {name: trained[name][0] for name in ATTRIBUTES}, maps, graph, Precedents.of(worn, history.ids)
        )

    def without_precedents(self) -> Self:
        """For another library, where this one's outfits mean nothing."""
        return replace(self, precedents=Precedents.of(csr_array((0, len(self.graph.wears))), np.empty(0, np.int64)))

    def prepare(self, shots: Shots) -> Pieces:
        inputs = attribute_inputs(shots.features, self.waves)
        codes = {name: self.encoders[name].encode(inputs[name], shots.categories) for name in ATTRIBUTES}
        return {
            "categories": shots.categories,
            **codes,
            **self.graph.place(shots.features.vectors, shots.categories)._asdict(),
        }

    def terms(self, pieces: Pieces, first: Integers, second: Integers) -> Floats:
        matches = (self.maps[name].match(pieces[name], pieces["categories"], first, second) for name in ATTRIBUTES)
        return np.column_stack([self.graph.match(_neighbours(pieces), first, second), *matches])

    def blocks(self, pieces: Pieces, rows: Integers, columns: Integers) -> Sequence[Floats]:
        matches = (self.maps[name].match_all(pieces[name], pieces["categories"], rows, columns) for name in ATTRIBUTES)
        return [self.graph.match_all(_neighbours(pieces), rows, columns), *matches]

    def backing(self, pieces: Pieces, items: Integers) -> list[int]:
        return self.precedents.closest(self.graph.likeness(_neighbours(pieces), items))


def _neighbours(pieces: Pieces) -> Neighbours:
    return Neighbours(pieces["nodes"], pieces["weights"])
