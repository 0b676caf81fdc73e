"""The composition graph (Feng et al., Eq. 5 and 6), smoothed so that it can speak of unworn items.

A node is a worn item and an edge counts the outfits that two share. Any item stands for its nearest
worn neighbours. Two items' term is the log of how much more often those were worn together than chance.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers, chunks, unit
from modiste.outfits.edges import Sparse, count_pairs

NEIGHBOURS = 48
TEMPERATURE = 0.1
"""A neighbour's say falls by a factor of e for each such drop in cosine."""
PRIOR = 0.5
"""Added to the lift, so that never having been worn together is a bounded loss."""
WEIGHT = 1.8
"""Of this term beside the attribute terms."""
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
    def build(cls, vectors: Floats, categories: Integers, worn: csr_array, weights: Floats) -> Self:
        """From (outfits, nodes) `worn`, and each outfit's weight, which is negative if it was rejected."""
        shares = weights / np.abs(weights).sum()
        centre, wears = vectors.mean(axis=0), (np.abs(shares) @ worn).astype(np.float32)
        return cls(unit(vectors - centre), centre, categories, wears, Sparse.of(count_pairs(worn, shares)))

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
        lift = np.empty(len(first), np.float32)
        for rows in chunks(np.unique(first), CHUNK):
            pairs = np.flatnonzero((first >= rows[0]) & (first <= rows[-1]))
            company = self._company(placed, rows)[
                np.searchsorted(rows, first[pairs])[:, None], placed.nodes[second[pairs]]
            ]
            lift[pairs] = (company * placed.weights[second[pairs]]).sum(axis=1)
        return _term(lift, placed.weights[first, 0] * placed.weights[second, 0])

    def match_all(self, placed: Neighbours, rows: Integers, columns: Integers) -> Floats:
        """(rows, columns)"""
        spread = self._spread(placed, columns)
        lift = np.vstack([(spread @ self._company(placed, chunk).T).T for chunk in chunks(rows, CHUNK)])
        return _term(lift, placed.weights[rows, :1] * placed.weights[columns, 0])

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
    return np.where(evidence > 0, WEIGHT * np.log((np.maximum(lift, -0.8 * PRIOR) + PRIOR) / (1 + PRIOR)), 0).astype(
        np.float32
    )
