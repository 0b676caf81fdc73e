"""Comparing colours as they were measured."""

import numpy as np

from modiste.arrays import Floats
from modiste.store.photos import MAIN_SHARE

SHADING = np.array([0.5, 1, 1], np.float32)
"""Light and shade move a cloth's lightness more than its tint."""
SAME_COLOUR = 10.0
"""A gap under this is one colour to the eye, in another photo."""
ACCENT = 12.0
"""What is added to the gap of a colour that covers next to none of an item."""
AT_ONCE = 8192


def hex_gaps(palettes: Floats, code: str) -> Floats:
    """(photos,) the distance from a colour such as `#aa3344` or `#a34` to the nearest of each palette."""
    from modiste.vision.colour_space import from_hex, perceptual

    digits = code.removeprefix("#")
    wanted = perceptual(from_hex(digits if len(digits) == 6 else "".join(2 * digit for digit in digits)))
    shares = palettes[..., 3]
    smallness = np.clip(1 - shares / np.minimum(shares[:, :1], MAIN_SHARE), 0, 1)
    gaps = np.linalg.norm((palettes[..., :3] - wanted) * SHADING, axis=2) + ACCENT * smallness + 1 - shares
    return np.where(shares > 0, gaps, np.inf).min(axis=1)


def palette_likeness(one: Floats, palettes: Floats) -> Floats:
    """(photos,) from 0 to 1, and 1 for the same colours in the same shares as the (1, 5, 4) `one`."""
    parts = (palettes[start : start + AT_ONCE] for start in range(0, max(1, len(palettes)), AT_ONCE))
    return np.concatenate([_overlap(one, own) / np.sqrt(_overlap(one, one) * _overlap(own, own)) for own in parts])


def _overlap(first: Floats, second: Floats) -> Floats:
    gaps = np.linalg.norm((first[:, :, None, :3] - second[:, None, :, :3]) * SHADING, axis=-1)
    return (np.exp(-gaps / (1.5 * SAME_COLOUR)) * first[:, :, None, 3] * second[:, None, :, 3]).sum(axis=(1, 2))
