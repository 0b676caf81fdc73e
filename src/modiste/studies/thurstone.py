"""Thurstone's case V, as Feng et al. apply it (section 4.2, Eq. 10)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

import numpy as np

from modiste.arrays import Floats
from modiste.errors import InputError
from modiste.records import TIE, Preference, Scale, Scaled

CONSTANT = 0.5
"""Eq. 10's tau, which keeps a unanimous pair finite."""
SLOPE_AT_EVENS = math.sqrt(math.pi / 8)
"""Of the z-score against the logistic value, at a share of one half."""
MAX_METHODS = 100


def tally(votes: Iterable[Preference]) -> tuple[list[str], Floats, Floats]:
    """The methods; the share of observations that prefer column to row, a tie counting a half; and their number."""
    places: dict[str, int] = {}
    observed = defaultdict[tuple[int, int, object], list[float]](list)
    for number, vote in enumerate(votes):
        if vote.a == vote.b or vote.winner not in (vote.a, vote.b, TIE):
            raise InputError(f"Vote {number + 1} needs two methods, and one of them or {TIE!r} as its winner.")
        (row, _), (column, later) = sorted((places.setdefault(name, len(places)), name) for name in (vote.a, vote.b))
        observed[row, column, vote.observation or number].append(0.5 if vote.winner == TIE else vote.winner == later)
    if not 2 <= len(places) <= MAX_METHODS:
        raise InputError(f"A scale needs votes on 2 to {MAX_METHODS} methods, and these are on {len(places):,}.")
    wins, counts = np.zeros((2, len(places), len(places)))
    for (row, column, _), credits in observed.items():
        wins[[row, column], [column, row]] += fmean(credits), 1 - fmean(credits)
        counts[[row, column], [column, row]] += 1
    return list(places), wins / np.maximum(counts, 1), counts


def case_five(methods: Sequence[str], shares: Floats, counts: Floats, slope: float | None = None) -> Scale:
    """A method's score is the mean of its column of z-scores, the zero diagonal included.

    That mean is the least-squares solution, which also serves where some pairs were never compared.
    """
    if slope is not None and not 0 < slope <= 100:
        raise InputError(f"The slope is a number above 0, such as 0.5441, not {slope}.", "slope")
    compared, size = counts > 0, len(methods)
    _check_linked(methods, compared)
    logistic = np.log((counts * shares + CONSTANT) / (counts * (1 - shares) + CONSTANT))
    slope = slope or _fitted_slope(shares[compared], logistic[compared])
    solver = np.linalg.inv(np.diag(compared.sum(axis=0)) - compared + 1 / size) - 1 / size
    scores = solver @ (slope * logistic).sum(axis=0)
    # Scaled so that a whole matrix of N observations a pair gives the paper's 1.96 / sqrt(2N).
    rows, columns = np.nonzero(np.triu(compared))
    variances = np.square(solver[:, rows] - solver[:, columns]) @ (1 / counts[rows, columns])
    margins = 1.96 * np.sqrt(variances * size**2 / (2 * (size - 1)))
    found = []
    for n, method in enumerate(methods):
        score, low, high = (round(float(scores[n] + side * margins[n]), 6) + 0.0 for side in (0, -1, 1))
        column = {other: round(float(shares[row, n]), 6) for row, other in enumerate(methods) if compared[row, n]}
        found.append(Scaled(method, score, low, high, column))
    return Scale(tuple(found), round(slope, 6), int(counts[compared].min()))


def _fitted_slope(shares: Floats, logistic: Floats) -> float:
    """By regression through the origin. A unanimous pair has no z-score, and an even one says nothing."""
    telling = (shares > 0) & (shares < 1) & (np.abs(logistic) > 1e-9)
    if not telling.any():
        return SLOPE_AT_EVENS
    normal = np.array([NormalDist().inv_cdf(share) for share in shares[telling]])
    return float(normal @ logistic[telling] / np.square(logistic[telling]).sum())


def _check_linked(methods: Sequence[str], compared: np.typing.NDArray[np.bool_]) -> None:
    reached = np.arange(len(methods)) == 0
    for _ in methods:
        reached |= compared[reached].any(axis=0)
    if not reached.all():
        apart = methods[int(reached.argmin())]
        raise InputError(f"No chain of comparisons leads from {methods[0]} to {apart}, so they share no scale.")
