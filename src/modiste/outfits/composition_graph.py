"""The composition graph (Feng et al., Eq. 5 and 6), smoothed so that it can speak of unworn items.

A node is a worn item and an edge counts the outfits that two share. Any item stands for its nearest
worn neighbours. Two items' term is the log of how much more often those were worn together than chance.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers, best_first, chunks, unit
from modiste.outfits.edges import Sparse, count_pairs

NEIGHBOURS = 48
TEMPERATURE = 0.1
"""A neighbour's say falls by a factor of e for each such drop in cosine."""
PRIOR = 0.5
"""Added to the lift, so that never having been worn together is a bounded loss."""
WEIGHT = 1.8
"""Of this term beside the attribute terms."""
MOST_NODES = 2500
"""Of each category, so that placing an item takes no longer however many have been worn."""
CHUNK = 512
"""Rows worked on at once, so that nothing is ever items by items."""


class Neighbours(NamedTuple):
    nodes: Integers
    """(items, NEIGHBOURS)"""
    weights: Floats
    """(items, NEIGHBOURS); all zero for an item of a category that nobody wore."""


@dataclass(frozen=True)
class CompositionGraph:
    directions: Floats
    """(nodes, width): unit vectors from `centre`."""
    centre: Floats
    categories: Integers
    wears: Floats
    """(nodes,) the share of outfits that each is in."""
    edges: Sparse
    """(nodes, nodes): the share of outfits that hold both. Rejected looks count against."""

    @classmethod
    def build(
        cls, vectors: Callable[[Integers], Floats], categories: Integers, worn: csr_array, weights: Floats
    ) -> tuple[Self, csr_array]:
        """From (outfits, items) `worn`, and each outfit's weight, which is negative if it was rejected.

        With the graph comes an (items, nodes) map. The most worn items are nodes, and any other joins its nearest.
        """
        shares = weights / np.abs(weights).sum()
        wears, groups = np.abs(shares) @ worn, [np.flatnonzero(categories == own) for own in np.unique(categories)]
        # Ties go by a fixed shuffle, not by age.
        shuffled = [np.random.default_rng(0).permutation(group) for group in groups]
        chosen = np.sort(np.concatenate([group[best_first(wears[group], MOST_NODES)] for group in shuffled]))
        centre = (own := vectors(chosen)).mean(axis=0)
        directions, nodes = unit(own - centre), np.searchsorted(chosen, np.arange(len(categories)))
        for group in groups:
            among = np.flatnonzero(categories[chosen] == categories[group[0]])
            for rows in chunks(np.setdiff1d(group, chosen), 8 * CHUNK):
                nodes[rows] = among[((vectors(rows) - centre) @ directions[among].T).argmax(axis=1)]
        joining = csr_array((np.ones(len(nodes)), (np.arange(len(nodes)), nodes)), (len(nodes), len(chosen)))
        edges = Sparse.of(count_pairs(csr_array(worn @ joining), shares))
        return cls(directions, centre, categories[chosen], (wears @ joining).astype(np.float32), edges), joining

    def place(self, vectors: Floats, categories: Integers) -> Neighbours:
        nodes = np.zeros((len(vectors), NEIGHBOURS), np.int32)
        weights = np.zeros(nodes.shape, np.float32)
        for category in np.intersect1d(categories, self.categories):
            worn, items = np.flatnonzero(self.categories == category), np.flatnonzero(categories == category)
            count, directions = min(NEIGHBOURS, len(worn)), self.directions[worn]
            for rows in chunks(items, CHUNK):
                likeness = unit(vectors[rows] - self.centre) @ directions.T
                nearest = np.argpartition(-likeness, count - 1, axis=1)[:, :count]
                # A much-worn neighbour has more to tell, but only by the root of its wears.
                wears = self.wears[worn[nearest]]
                say = np.exp(np.take_along_axis(likeness, nearest, axis=1) / TEMPERATURE) * np.sqrt(wears)
                nodes[rows, :count], weights[rows, :count] = worn[nearest], say / say.sum(axis=1, keepdims=True) / wears
        return Neighbours(nodes, weights)

    def match(self, placed: Neighbours, first: Integers, second: Integers) -> Floats:
        """The term for each item of `first` with the item of `second` in the same place."""
        lift, order = np.empty(len(first), np.float32), np.argsort(first, kind="stable")
        distinct, starts, places = np.unique(first[order], return_index=True, return_inverse=True)
        for start, pairs in zip(
            range(0, len(distinct), CHUNK), np.split(np.arange(len(first)), starts[CHUNK::CHUNK]), strict=False
        ):
            others = second[order[pairs]]
            company = self._company(placed, distinct[start : start + CHUNK])[
                places[pairs, None] - start, placed.nodes[others]
            ]
            lift[order[pairs]] = (company * placed.weights[others]).sum(axis=1)
        return _term(lift, placed.weights[first, 0] * placed.weights[second, 0])

    def offer(self, placed: Neighbours, columns: Integers) -> Callable[[Integers], Floats]:
        """From rows to their (rows, columns) terms, where the columns are all of one category."""
        spread, evidence = self._spread(placed, columns), placed.weights[columns, 0]
        own = np.flatnonzero(np.bincount(spread.indices, minlength=1))
        spread, edges = spread[:, own], self.edges.matrix[own]

        def terms(rows: Integers) -> Floats:
            lifts = []
            for some in chunks(rows, CHUNK):
                near = np.zeros((len(self.wears), len(some)), np.float32)
                np.add.at(near, (placed.nodes[some], np.arange(len(some))[:, None]), placed.weights[some])
                lifts.append((spread @ (edges @ near)).T)
            return _term(np.vstack(lifts), placed.weights[rows, :1] * evidence)

        return terms

    def likeness(self, placed: Neighbours, items: Integers) -> csr_array:
        """(items, nodes): 1 for each item's nearest node, and less for its other neighbours."""
        closeness = placed.weights[items] * np.sqrt(self.wears[placed.nodes[items]])
        closeness /= np.maximum(closeness.max(axis=1, keepdims=True), 1e-12)
        return self._spread(Neighbours(placed.nodes[items], closeness), np.arange(len(items)))

    def _company(self, placed: Neighbours, items: Integers) -> Floats:
        """(items, nodes): how often each node is worn with each item's neighbours."""
        return (self._spread(placed, items) @ self.edges.matrix).toarray()

    def _spread(self, placed: Neighbours, items: Integers) -> csr_array:
        starts = np.arange(len(items) + 1, dtype=np.int32) * placed.nodes.shape[1]
        return csr_array(
            (placed.weights[items].ravel(), placed.nodes[items].ravel(), starts), (len(items), len(self.wears))
        )


def _term(lift: Floats, evidence: Floats) -> Floats:
    term = np.log((np.maximum(lift, -0.8 * PRIOR) + PRIOR) / (1 + PRIOR))
    return WEIGHT * (term if evidence.all() else np.where(evidence > 0, term, 0))
