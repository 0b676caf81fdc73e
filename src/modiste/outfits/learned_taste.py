"""The default method: a partitioned embedding of the stored features, a smoothed graph and a learned map."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers
from modiste.outfits.composition_graph import CompositionGraph, Neighbours
from modiste.outfits.edges import Precedents, count_periods, wearing
from modiste.outfits.history import History
from modiste.outfits.matching_map import MatchingMap, PartEncoder
from modiste.outfits.scorer import Offer, Pieces
from modiste.partition.attributes import ATTRIBUTES, attribute_inputs, colour_waves
from modiste.partition.erasure import Recoloured
from modiste.partition.shots import Shots
from modiste.progress import Progress, silent

EMPHASIS = {"colour": 1.3, "shape": 1.0, "texture": 1.0}
"""Colour overfits least, and so earns more weight on unseen outfits than training gives it."""
MOST_HELD = 50_000
"""Worn items whose features are in memory while learning. With more, training streams them from the disk."""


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
        shots: Callable[[Integers], Shots],
        recolour: Callable[[Shots, Integers], Recoloured],
        seed: int,
        progress: Progress = silent,
        independent: bool = True,
    ) -> Self:
        """`shots` and `recolour` take some of `history.keys`. Without `independent`, that loss is left out."""
        from modiste.outfits.training import Sample, train

        keys, random = history.keys, np.random.default_rng(seed)
        worn, waves = wearing(history.outfits, len(keys)), colour_waves(random)
        weights = count_periods(worn, history.weights, history.periods)[1]
        weights = (weights / weights.mean()).clip(min=1e-4)  # Many updates would fade the first period to nothing.
        rows = np.sort(random.permutation(len(keys))[:MOST_HELD])
        held = shots(keys[rows])
        sample = Sample(rows, attribute_inputs(held.features, waves), recolour(held, keys[rows]))
        # The networks need many outfits to learn anything, so for them an old period fades more slowly.
        softened = replace(history, weights=history.weights * np.sqrt(weights / history.weights).clip(min=0.25))
        trained = train(
            sample,
            lambda some: attribute_inputs(shots(keys[some]).features, waves),
            softened,
            seed,
            progress,
            independent,
        )
        maps = {
            name: map.adjusted(
                EMPHASIS[name],
                encoder.encode(sample.inputs[name], held.categories),
                held.categories,
                (weights @ worn)[rows],
            )
            for name, (encoder, map) in trained.items()
        }
        signed = np.concatenate(
            [weights, np.full(len(history.rejected), -weights[history.periods == history.periods.max()].mean())]
        )
        every = wearing([*history.outfits, *history.rejected], len(keys))
        graph, nodes = CompositionGraph.build(
            lambda some: shots(keys[some]).features.vectors, history.categories, every, signed
        )
        encoders = {name: trained[name][0] for name in ATTRIBUTES}
        return cls(waves, encoders, maps, graph, Precedents.of(worn @ nodes, history.ids))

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

    def offer(self, pieces: Pieces, columns: Integers) -> Offer:
        matches = (self.maps[name].offer(pieces[name], pieces["categories"], columns) for name in ATTRIBUTES)
        parts = [self.graph.offer(_neighbours(pieces), columns), *matches]
        return lambda rows: [part(rows) for part in parts]

    def backing(self, pieces: Pieces, items: Integers) -> list[int]:
        return self.precedents.closest(self.graph.likeness(_neighbours(pieces), items))


def _neighbours(pieces: Pieces) -> Neighbours:
    return Neighbours(pieces["nodes"], pieces["weights"])
