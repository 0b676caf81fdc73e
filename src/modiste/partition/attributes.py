"""What each attribute's part of the score is allowed to see of an item."""

import numpy as np
from numpy.typing import ArrayLike

from modiste.arrays import Floats, Integers
from modiste.records import Category
from modiste.store.photos import Features

ATTRIBUTES = ("colour", "shape", "texture")
CATEGORIES = tuple(Category)
WAVES = 128


def category_codes(categories: ArrayLike) -> Integers:
    names = np.array(CATEGORIES, str)
    order = names.argsort()
    return order[np.searchsorted(names, np.asarray(categories, str), sorter=order)]


def colour_waves(random: np.random.Generator) -> Floats:
    """(3, WAVES) directions in colour space, with wavelengths from "the same dye" to "the same family"."""
    return (random.normal(size=(3, WAVES)) * [[0.5], [1], [1]] / np.geomspace(3, 20, WAVES)).astype(np.float32)


def attribute_inputs(features: Features, waves: Floats) -> dict[str, Floats]:
    """Colour sees the palette, shape sees the silhouette, and texture sees the image model's vector."""
    palettes = features.palettes
    return {
        "colour": np.hstack([palette_waves(palettes, waves), palettes[:, 0, :3], palettes[..., 3]]),
        "shape": _shape(features.silhouettes.astype(np.float32) / 255),
        "texture": features.vectors,
    }


def palette_waves(palettes: Floats, waves: Floats) -> Floats:
    """Random Fourier features of each palette, in which an accent counts for more than its area."""
    phases, roots = palettes[..., :3] @ waves, np.sqrt(palettes[..., 3])
    weights = (roots / roots.sum(axis=1, keepdims=True))[:, None]
    return np.hstack([(weights @ wave(phases))[:, 0] for wave in (np.cos, np.sin)])


def _shape(silhouettes: Floats) -> Floats:
    """At half size and folded down the middle, so that a shoe facing left is the shoe facing right."""
    count, half = len(silhouettes), silhouettes.shape[1] // 2
    coarse = silhouettes.reshape(count, half, 2, half, 2).mean(axis=(2, 4))
    return (coarse + coarse[..., ::-1])[..., : half // 2].reshape(count, half * (half // 2)) / 2
