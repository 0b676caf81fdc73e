"""Everyday names for colours."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from modiste.arrays import Floats, Pixels
from modiste.vision.colour_space import from_hex, perceptual

_WEIGHTS = np.array([0.55, 1, 1], np.float32)
"""Light and shade change a cloth's lightness far more than its name."""


@cache
def _shades() -> tuple[list[str], Floats]:
    table = tomllib.loads(files(__package__).joinpath("colour_names.toml").read_text(encoding="utf-8"))
    names = [name for name, codes in table.items() for _ in codes]
    return names, perceptual(np.stack([from_hex(code) for codes in table.values() for code in codes])) * _WEIGHTS


def name_colours(rgb: Pixels) -> list[str]:
    """A name for each row of an (n, 3) sRGB array."""
    names, shades = _shades()
    distances = np.square(perceptual(rgb)[:, None] * _WEIGHTS - shades).sum(axis=-1)
    return [names[nearest] for nearest in distances.argmin(axis=1)]
