"""How often and how early each attribute comes, and how far describers agree (Deschaintre et al., section S5.2)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, stats

from modiste.arrays import Floats, Integers, chunks, unit
from modiste.records import Agreement, RankTest


def first_mentions(descriptions: Integers, attributes: Integers) -> tuple[Integers, Integers]:
    """From each token's description and attribute (-1 for none): every first mention's attribute, and its rank.

    A description's first attribute has rank 1, the next that is new has rank 2, and so on.
    """
    owners, kinds = descriptions[attributes >= 0], attributes[attributes >= 0]
    firsts = np.sort(np.unique(owners * (attributes.max() + 1) + kinds, return_index=True)[1])
    return kinds[firsts], np.arange(len(firsts)) - np.searchsorted(owners[firsts], owners[firsts]) + 1


def rank_product(ranks: Integers) -> float:
    """The geometric mean."""
    return float(np.exp(np.log(ranks).mean()))


def rank_test(groups: Sequence[Integers]) -> RankTest | None:
    """Kruskal-Wallis: whether the attributes' ranks could all come from one distribution."""
    if len(groups) < 2 or max(group.max() for group in groups) == 1:
        return None
    found = stats.kruskal(*groups)
    return RankTest(round(float(found.statistic), 2), len(groups) - 1, float(found.pvalue))


def agreement(counts: sparse.csr_array, vectors: Floats, items: Integers) -> Agreement | None:
    """The mean cosine of two descriptions, each the mean of its lemmas' vectors, of one item and of two.

    `counts` is (descriptions, lemmas), and `items` has -1 where none is named. The squared length of a sum of unit
    vectors is the sum of all their cosines, so no pair need be formed.
    """
    sums, sizes = np.zeros((items.max() + 1, vectors.shape[1])), np.zeros(items.max() + 1)
    for rows in chunks(np.flatnonzero((items >= 0) & (counts.sum(axis=1) > 0)), 8192):
        described = unit(counts[rows] @ vectors)
        own, places = np.unique(items[rows], return_inverse=True)
        sums[own] += sparse.csr_array((np.ones(len(rows)), (places, np.arange(len(rows))))) @ described
        sizes[own] += np.bincount(places, described.any(axis=1))
    within, between = sizes @ (sizes - 1), sizes.sum() ** 2 - sizes @ sizes
    if not within or not between:
        return None
    same = np.square(sums).sum()
    return Agreement(
        round(float((same - sizes.sum()) / within), 4),
        round(float((np.square(sums.sum(axis=0)).sum() - same) / between), 4),
    )
