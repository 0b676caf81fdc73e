"""Names for the array types that cross package borders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def best_first(scores: Floats, count: int) -> Integers:
    """The positions of the `count` highest scores, in falling order; ties go to the earlier position."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    if (
        count > 0 and len(scores) > 32 * count
    ):  # The best of a sample bound the best of all, and spare most of the work.
        hopeful = np.flatnonzero(scores >= np.partition(scores[::8], -count)[-count])
        if count <= len(hopeful) < len(scores) // 2:
            return hopeful[best_first(scores[hopeful], count)]
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]]


def chunks(items: Integers, size: int) -> list[Integers]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def nearest(points: Floats, centres: Floats) -> Integers:
    """The row of `centres` closest to each point."""
    return (np.square(centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)


def log_chance(odds: Floats) -> Floats:
    """From log-odds to the log of the probability."""
    return -np.logaddexp(0, -odds)


def chance(odds: Floats) -> Floats:
    return np.exp(log_chance(odds))


def places_in(ordered: NDArray[Any], values: NDArray[Any]) -> tuple[Integers, Flags]:
    """Where each value is in a sorted array, and whether it is there at all."""
    if not len(ordered):
        return np.zeros(len(values), np.intp), np.zeros(len(values), np.bool_)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return places, ordered[places] == values
