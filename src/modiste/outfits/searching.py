"""Two searches for the best way to fill a look's open slots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from modiste.arrays import Flags, Floats, Integers, best_first
from modiste.outfits.scorer import Scorer

OPENERS = 600
"""With nothing pinned, the beam starts from this many of its first slot's best-connected items."""
ENUMERATED = 1_000_000
"""The most looks that the exhaustive search scores: 31 items in each of four open slots."""
PROBES = 48
"""With nothing pinned, connection is measured against this many items of the other slots."""


@dataclass(frozen=True)
class Problem:
    pinned: list[int]
    pools: Sequence[Integers]
    costs: Sequence[Floats]
    """Taken from the merit of a look that uses each item of each pool."""
    twins: Integers
    """Per item of the catalogue: a look holds no two that have the same number."""
    prices: Floats
    budget: float | None
    defining: int
    """The leading slots that say whether a look is new."""
    are_new: Callable[[Integers], Flags]
    """Of (looks, pieces)."""


def beam(scorer: Scorer, problem: Problem, width: int, revised: int) -> list[int] | None:
    """Fill the slots in turn, keeping the `width` best so far. It needs a score that is a sum over pairs.

    An early slot is filled before the later ones can speak, so the `revised` best looks then choose each again.
    """
    looks: Integers = np.array([problem.pinned], np.intp)
    merits: Floats = np.zeros(1)
    for slot, (pool, cost) in enumerate(zip(problem.pools, problem.costs, strict=True)):
        reserve = sum(problem.prices[later].min() for later in problem.pools[slot + 1 :])
        gains = _gains(scorer, problem, looks, slot, reserve)
        if looks.size:
            looks, merits = _best_of(looks, merits[:, None] + gains, problem, slot, width)
        else:
            promise = gains + _connection(scorer, problem, slot).max(axis=0)
            looks, _ = _best_of(looks, promise, problem, slot, max(width, OPENERS))
            merits = -cost[np.searchsorted(pool, looks[:, 0])]
        if slot + 1 == problem.defining:
            looks, merits = _only_new(looks, merits, problem)
        if not len(looks):
            return None
    for slot in range(len(problem.pools) - 1) if revised else ():
        column, pool = len(problem.pinned) + slot, problem.pools[slot]
        rest, rows = np.unique(np.delete(looks[:revised], column, axis=1), axis=0, return_index=True)
        gains = _gains(scorer, problem, rest, slot, reserve=0)
        without = merits[rows] - gains[np.arange(len(rows)), np.searchsorted(pool, looks[rows, column])]
        again, better = _only_new(*_best_of(rest, without[:, None] + gains, problem, slot, width), problem)
        if len(again) and better[0] > merits[0] - 1e-3:
            looks, merits = again, better
    return looks[0].tolist()


def _gains(scorer: Scorer, problem: Problem, looks: Integers, slot: int, reserve: float) -> Floats:
    """(looks, pool): what each item adds to each look; minus infinity if it is a twin or leaves under `reserve`."""
    pool = problem.pools[slot]
    items, place = np.unique(looks, return_inverse=True)
    rows = scorer.affinity(items, pool)
    gains = sum(rows[column] for column in place.reshape(looks.shape).T) - problem.costs[slot][None]
    for column in looks.T:
        if scorer.categories[column[0]] == scorer.categories[pool[0]]:
            gains[problem.twins[column][:, None] == problem.twins[pool]] = -np.inf
    if problem.budget is not None:
        spent = problem.prices[looks].sum(axis=1, keepdims=True) + problem.prices[pool]
        gains[spent + reserve > problem.budget + 1e-6] = -np.inf
    return gains


def _best_of(looks: Integers, merits: Floats, problem: Problem, slot: int, count: int) -> tuple[Integers, Floats]:
    """From (looks, pool) merits, the best looks with this slot filled."""
    kept = best_first(merits.ravel(), count)
    parents, picks = np.divmod(kept[merits.ravel()[kept] > -np.inf], merits.shape[1])
    filled = np.insert(looks[parents], len(problem.pinned) + slot, problem.pools[slot][picks], axis=1)
    return filled, merits[parents, picks]


def _only_new(looks: Integers, merits: Floats, problem: Problem) -> tuple[Integers, Floats]:
    new = problem.are_new(looks)
    return looks[new], merits[new]


def exhaustive(scorer: Scorer, problem: Problem, most: int) -> list[int] | None:
    """Score every look made of each slot's best-connected items (Feng et al., section 3.2), by Eq. 9."""
    shortlists = _shortlists(scorer, problem, most)
    choices = [
        *(np.array([item]) for item in problem.pinned),
        *(pool[kept] for pool, kept in zip(problem.pools, shortlists, strict=True)),
    ]
    open_axes = len(problem.pools)

    def along(values: Floats | Flags, *slots: int) -> Floats:
        """Values for these slots' choices, shaped to broadcast over the grid of looks. Pins have no axis."""
        shape = [len(choices[slot]) if slot in slots else 1 for slot in range(len(problem.pinned), len(choices))]
        return values.reshape([*values.shape[: values.ndim - len(slots)], *shape]).astype(np.float32)

    pairs = list(combinations(range(len(choices)), 2))
    terms = [along(scorer.blocks(choices[a], choices[b]), a, b) for a, b in pairs]
    mean, mean_square = (
        sum(values, np.zeros([4] + [1] * open_axes, np.float32)) / len(pairs)
        for values in (terms, map(np.square, terms))
    )
    merits = (mean / (np.sqrt(np.maximum(mean_square - mean**2, 0)) + 1)).sum(axis=0).astype(float)
    for slot, (cost, kept) in enumerate(zip(problem.costs, shortlists, strict=True), len(problem.pinned)):
        merits -= along(cost[kept], slot) / len(pairs)
    for a, b in pairs:
        if b >= len(problem.pinned) and (same := problem.twins[choices[a]][:, None] == problem.twins[choices[b]]).any():
            merits = np.where(along(same, a, b), -np.inf, merits)
    if problem.budget is not None:
        spent = sum(along(problem.prices[items], slot) for slot, items in enumerate(choices))
        merits = np.where(spent <= problem.budget + 1e-3, merits, -np.inf)
    merits = np.atleast_1d(merits)
    for count in (100, merits.size):
        for place in best_first(merits.ravel(), count):
            if merits.flat[place] == -np.inf:
                return None
            picks = zip(choices[len(problem.pinned) :], np.unravel_index(place, merits.shape), strict=False)
            look = [*problem.pinned, *(int(items[pick]) for items, pick in picks)]
            if problem.are_new(np.array([look]))[0]:
                return look
    return None


def _shortlists(scorer: Scorer, problem: Problem, most: int) -> list[Integers]:
    """Places in each pool. Small pools go whole, and leave more room to the others."""
    shortlists, room = {}, float(most)
    for left, slot in zip(range(len(problem.pools), 0, -1), np.argsort([len(p) for p in problem.pools]), strict=True):
        pool, fit = problem.pools[slot], _connection(scorer, problem, slot).mean(axis=0) - problem.costs[slot]
        if problem.budget is not None:  # The cheapest is always a choice, so that a look is found if one fits.
            fit[problem.prices[pool].argmin()] = np.inf
        shortlists[slot] = best_first(fit, max(1, int(room ** (1 / left) + 1e-9)))
        room /= len(shortlists[slot])
    return [shortlists[slot] for slot in range(len(problem.pools))]


def _connection(scorer: Scorer, problem: Problem, slot: int) -> Floats:
    """(others, pool): a slot's affinity to the pinned items or, with none, to a sample of the other slots."""
    others = np.array(problem.pinned, np.intp)
    if not len(others):
        rest = np.concatenate([pool for index, pool in enumerate(problem.pools) if index != slot])
        others = np.random.default_rng(0).permutation(rest)[:PROBES]
    return scorer.affinity(others, problem.pools[slot])
