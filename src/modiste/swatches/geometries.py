"""The five shapes that a swatch is shown on (Deschaintre et al., section S2), as seen from the front."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats
from modiste.swatches.lighting import coordinates
from modiste.swatches.weaves import noise


class Surface(NamedTuple):
    """A value for each pixel. The frame runs from -1 to 1, and so does the swatch."""

    height: Floats
    across: Floats
    down: Floats
    """With `across`, the place on the swatch."""
    inside: Floats
    """The distance in from the cloth's edge; negative on the backdrop."""


def _plane(x: Floats, y: Floats) -> Surface:
    return Surface(0 * x, x / 0.92, y / 0.92, 0.92 - np.maximum(np.abs(x), np.abs(y)))


def _draped_plane(x: Floats, y: Floats) -> Surface:
    """Cloth dropped on a table: long soft ridges that wander."""
    random = np.random.default_rng(3)
    wander = [noise((len(x), len(x)), len(x) / cells, random) for cells in (3.5, 4.5, 3.5)]
    ridges = (
        0.15 * np.exp(2.2 * (np.sin(6.5 * (x + 0.55 * y) + 1.1 * wander[0]) - 1)) * (1 + 0.3 * wander[2])
        + 0.05 * np.exp(2 * (np.sin(9 * (x - 0.2 * y) + 1.2 * wander[1]) - 1))
        + 0.02 * wander[1]
    )
    return Surface(ridges, 0.9 * (x + 0.3 * ridges), 0.9 * (y - 0.6 * ridges), np.ones_like(x))


def _drape(x: Floats, y: Floats) -> Surface:
    """A length that hangs from a rail, in folds that open towards the hem."""
    fall = (y + 1) / 2
    half_width = 0.66 + 0.22 * fall
    along = x / half_width
    phase = 13 * along + 1.5 * np.sin(3.7 * along + 1) + 0.9 * fall * np.sin(5.3 * along + 2.2 * fall)
    folds = (0.035 + 0.045 * fall) * (np.sin(phase) + 0.3 * (1 - fall) * np.sin(2.3 * phase + 1))
    length = np.cumsum(np.hypot(1, np.gradient(folds, x[0], axis=1)) * (np.abs(along) < 1.05), axis=1)
    across = 2 * (length - length[:, -1:] / 2) / length[:, -1:]
    down = (y - 0.4 * folds * fall) / 0.94
    return Surface(folds, 0.8 * across + 0.2 * along, down, np.minimum(half_width - np.abs(x), 0.96 - np.abs(down)))


def _sphere(x: Floats, y: Floats) -> Surface:
    radius, out = 0.9, np.hypot(x, y) + 1e-6
    angle = np.arcsin(np.minimum(out / radius, 1))
    reach = angle / (0.42 * np.pi * out)
    return Surface(radius * np.cos(angle), x * reach, y * reach, radius - out)


def _draped_sphere(x: Floats, y: Floats) -> Surface:
    """A cloth thrown over a ball: smooth on top, and fluted where it falls free."""
    radius, middle = 0.62, -0.28
    above, below = np.clip((middle - y) / radius, 0, 0.9999), np.maximum(y - middle, 0)
    girth = radius * np.sqrt(1 - above**2) + 0.24 * below**2 / (below + 0.25)
    turn = np.arcsin(np.clip(x / girth, -1, 1))
    flutes = np.sin(11 * turn + 1.3 * np.sin(3.1 * turn + 0.6) + 0.5 * below)
    depth = 0.085 * (1 - np.exp(-((np.maximum(y - middle + 0.2, 0) / 0.6) ** 2)))
    height = girth * np.cos(turn) + depth * flutes * np.sqrt(np.abs(np.cos(turn)))
    from_top = (radius * np.arccos(above) + below - 0.3 * depth * flutes) / 1.12
    bearing = 0.5 * (turn + 0.5 * depth * np.sqrt(1 - flutes**2 / 2) * flutes)
    edge = np.where(y < middle, radius - np.hypot(x, y - middle), girth - np.abs(x))
    hem = 0.7 + 0.2 * np.cos(turn) + 0.4 * depth * flutes - y
    return Surface(height, from_top * np.sin(bearing), from_top * np.cos(bearing) - 0.95, np.minimum(edge, hem))


GEOMETRIES: dict[str, Callable[[Floats, Floats], Surface]] = {
    "drape": _drape,
    "plane": _plane,
    "draped-plane": _draped_plane,
    "sphere": _sphere,
    "draped-sphere": _draped_sphere,
}


@lru_cache(maxsize=2 * len(GEOMETRIES))
def surface(geometry: str, size: int) -> Surface:
    y, x = ((axis + 0.5) * 2 / size - 1 for axis in coordinates((size, size)))
    return Surface(*(part.astype(np.float32) for part in GEOMETRIES[geometry](x, y)))
