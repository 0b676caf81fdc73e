"""Counting what was worn with what (Feng et al., Eq. 6 and 8, and section 4.5). Both methods count here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers, best_first

NEW_PERIOD_WEIGHT = 2.0
"""What an outfit of a later period adds: the alpha of section 4.5, which need only be above 1."""
BACKERS = 3


@dataclass(frozen=True)
class Sparse:
    """A CSR matrix, as arrays that can be saved."""

    values: Floats
    columns: Integers
    starts: Integers
    width: int

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        return cls(matrix.data.astype(np.float32), matrix.indices, matrix.indptr, matrix.shape[1])

    @cached_property
    def matrix(self) -> csr_array:
        return csr_array((self.values, self.columns, self.starts), (len(self.starts) - 1, self.width))


def wearing(outfits: Sequence[Integers], nodes: int) -> csr_array:
    """(outfits, nodes): how many of each outfit's pieces are at each node."""
    owners = np.repeat(np.arange(len(outfits)), [len(outfit) for outfit in outfits])
    places = np.concatenate([*outfits, np.empty(0, np.intp)])
    return csr_array((np.ones(len(owners)), (owners, places)), (len(outfits), nodes))


def count_pairs(worn: csr_array, weights: Floats) -> csr_array:
    """(nodes, nodes), symmetric: the summed weight of the pairs of pieces between each two nodes."""
    weighted = csr_array(worn.multiply(weights[:, None]))
    counts = csr_array(worn.T @ weighted)
    nodes = np.arange(counts.shape[0])
    # On the diagonal, a piece is no pair with itself, and each true pair has been counted both ways.
    excess = (counts.diagonal() + weighted.sum(axis=0)) / 2
    counts = csr_array(counts - csr_array((excess, (nodes, nodes)), counts.shape))
    counts.data[np.abs(counts.data) < 1e-9] = 0
    counts.eliminate_zeros()
    return counts


def count_periods(
    worn: csr_array, weights: Floats, periods: Integers, start_at_one: bool = False
) -> tuple[csr_array, Floats]:
    """The counts after folding in each period in turn, and the weight that each outfit is left with.

    A new period first divides all counts by the root of the largest, then adds its own outfits at more than
    their weight. With `start_at_one`, the outfit that opens an edge gives it 1, whatever its weight (Eq. 6).
    """
    counts, left = csr_array((worn.shape[1],) * 2), np.zeros(len(weights))
    for period in np.unique(periods):
        rows = np.flatnonzero(periods == period)
        fading = max(1.0, counts.max()) ** 0.5
        counts, left = counts / fading, left / fading
        left[rows] = weights[rows] * (NEW_PERIOD_WEIGHT if period else 1)
        opening = _opening(worn[rows], left[rows], counts) if start_at_one else 0
        counts = csr_array(counts + count_pairs(worn[rows], left[rows]) + opening)
    return counts, left


def _opening(worn: csr_array, weights: Floats, earlier: csr_array) -> csr_array:
    """For each edge that is not in `earlier`, 1 less the weight of the first outfit that has it."""
    first: dict[tuple[int, int], float] = {}
    for outfit in np.flatnonzero(np.diff(worn.indptr))[::-1]:
        span = slice(worn.indptr[outfit], worn.indptr[outfit + 1])
        held = list(zip(worn.indices[span].tolist(), worn.data[span].tolist(), strict=True))
        first.update(((a, b), 1 - weights[outfit]) for a, times in held for b, _ in held if a != b or times > 1)
    rows, columns = np.array(list(first), np.intp).reshape(-1, 2).T
    corrections = csr_array((list(first.values()), (rows, columns)), earlier.shape)
    return csr_array(corrections - corrections.multiply(earlier != 0))


@dataclass(frozen=True)
class Precedents:
    """Which stored outfit held which nodes."""

    held: Sparse
    """(nodes, outfits)"""
    ids: Integers

    @classmethod
    def of(cls, worn: csr_array, ids: Integers) -> Self:
        return cls(Sparse.of(csr_array(worn.T)), ids)

    def closest(self, likeness: csr_array) -> list[int]:
        """The outfits that cover most of a look's pairs, given its pieces' (pieces, nodes) likeness to nodes."""
        cover = csr_array(likeness @ self.held.matrix)
        outfits, places = np.unique(cover.indices, return_inverse=True)
        shares = cover.data.clip(max=1).astype(float)
        pairs = (np.bincount(places, shares) ** 2 - np.bincount(places, shares**2)) / 2
        return [int(self.ids[outfits[n]]) for n in best_first(pairs, BACKERS) if pairs[n] >= 0.1]
