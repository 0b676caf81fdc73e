"""Everyday names for colours."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from modiste.arrays import Floats, Pixels
from modiste.vision.colour_space import from_hex, perceptual

_WEIGHTS = np.array([0.55, 1, 1], np.float32)
"""Light and shade change a cloth's lightness far more than its name."""
_DOUBT = 5.0
"""How much further from a colour than its own name another may be, and still be what a person calls it."""


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("colour_names.toml").read_text(encoding="utf-8"))


def typical_hex(name: str) -> str:
    return _table()[name][0]


@cache
def _shades() -> tuple[list[str], Floats]:
    table = _table()
    names = [name for name, codes in table.items() for _ in codes]
    return names, perceptual(np.stack([from_hex(code) for codes in table.values() for code in codes])) * _WEIGHTS


def name_colours(rgb: Pixels) -> list[str]:
    """A name for each row of an (n, 3) sRGB array."""
    names, shades = _shades()
    distances = np.square(perceptual(rgb)[:, None] * _WEIGHTS - shades).sum(axis=-1)
    return [names[nearest] for nearest in distances.argmin(axis=1)]


def shade_names() -> list[str]:
    return list(dict.fromkeys(_shades()[0]))


def closeness(colours: Floats) -> Floats:
    """(n, shade names) for (n, 3) perceptual colours: 1 for a colour's own name, and near 1 for one it could have."""
    (names, shades), points = _shades(), colours * _WEIGHTS
    distances = np.square(shades).sum(axis=1) - 2 * points @ shades.T
    by_name = np.minimum.reduceat(distances, [names.index(name) for name in shade_names()], axis=1)
    return np.exp((by_name.min(axis=1, keepdims=True) - by_name) / (2 * _DOUBT**2))
