"""The shape label: which pixels are the item (Feng et al., section 3.1.1)."""

import numpy as np

from modiste.arrays import Flags, Floats, Pixels
from modiste.records import Category
from modiste.vision import blobs
from modiste.vision.photos import shrunk
from modiste.vision.scene_mask import centre_contrast, scene_mask
from modiste.vision.set_mask import set_mask
from modiste.vision.studio_mask import is_studio_shot, studio_mask

SIZE = 352
"""Masks are found at this size or less; their thresholds in pixels assume it."""
LEAST_AREA = 0.0005


def find_mask(pixels: Pixels, regions: Floats, category: Category) -> Flags:
    """The foreground, never empty. `regions` is the image tower's view of the photo, patch by patch."""
    small = shrunk(pixels, SIZE)
    mask = set_mask(small, category)
    if mask is None:
        mask = studio_mask(small, category)
    if mask is None:
        mask = scene_mask(small, regions)
    if mask.mean() < LEAST_AREA:
        return np.ones(pixels.shape[:2], np.bool_)
    return blobs.resize(mask, pixels.shape)


def evenness(pixels: Pixels, regions: Floats) -> float:
    """From 0 to 1: how surely one surface fills the frame, as in a swatch, with nothing set on it."""
    even = float(np.interp(centre_contrast(regions), (0.26, 0.38), (1, 0)))
    return 0.0 if even and is_studio_shot(shrunk(pixels, SIZE)) else even
