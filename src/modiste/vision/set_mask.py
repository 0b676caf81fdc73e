"""The item on a set: against a painted wall, and perhaps on a plinth.

A wall's paint and light are uneven enough to pass for a pale garment, and a plinth is an object in its own right.
Both run level behind the item, though, so each row's backdrop can be read on either side of it.
"""

import cv2
import numpy as np

from modiste.arrays import Flags, Pixels
from modiste.records import Category
from modiste.vision import blobs
from modiste.vision.studio_mask import find_edges, is_plain, separate

PAINTED = (60, 212)
"""The levels of a wall. Anything lighter is paper, and anything darker is cloth."""
FAINT, CLEAR = 18, 40
"""Canny's thresholds, above the wall's mottling."""
STANDS = (Category.SHOES, Category.BAG, Category.HAT, Category.JEWELLERY, Category.ACCESSORY, Category.OTHER)
LEDGE_STEP, LEDGE_SPAN = 3, 0.6
"""A ledge is a step of this many levels, along this share of a row."""
BESIDE = 6
"""The backdrop is read in a strip this wide, and this far from the item."""


def set_mask(pixels: Pixels, category: Category) -> Flags | None:
    """None if this is no set, or if the item leaves no wall to read beside it."""
    width, corner = pixels.shape[1], max(1, min(pixels.shape[:2]) // 8)
    if not PAINTED[0] < (pixels[:corner, :corner].mean() + pixels[:corner, -corner:].mean()) / 2 < PAINTED[1]:
        return None
    smooth, edges = find_edges(pixels, FAINT, CLEAR)
    if category in STANDS:
        edges &= ~_plinth(smooth)
    if not is_plain(edges):
        return None
    edges &= ~blobs.frame(edges.shape, 3)
    edges &= blobs.large_pieces(blobs.grow(edges, 3), 0.15)
    around = blobs.grow(blobs.hull(edges), 3)
    columns = blobs.bounds(around, margin=BESIDE // 2)[1]
    if not edges.any() or columns.start < BESIDE or columns.stop > width - BESIDE:
        return None
    left, right = (np.median(pixels[:, x : x + BESIDE], axis=1) for x in (columns.start - BESIDE, columns.stop))
    along = np.interp(np.arange(width), (columns.start - BESIDE / 2, columns.stop + BESIDE / 2), (0, 1))
    backdrop = left[:, None] + along[:, None] * (right - left)[:, None]
    return separate(pixels, smooth, backdrop.round().astype(np.uint8), edges, around, category)


def _plinth(smooth: Pixels) -> Flags:
    """Its level edges, its corners, and all below its front edge, which must be bare."""
    grey = cv2.blur(cv2.cvtColor(smooth, cv2.COLOR_RGB2GRAY).astype(np.float32), (3, 1))
    down, across = (cv2.Sobel(grey, cv2.CV_32F, *axis) / 4 for axis in ((0, 1), (1, 0)))
    (height, width), found = grey.shape, np.zeros(grey.shape, np.bool_)
    spans = np.maximum((down > LEDGE_STEP).mean(axis=1), (down < -LEDGE_STEP).mean(axis=1))
    ledges = np.flatnonzero(spans[: height * 7 // 8] > LEDGE_SPAN)
    if not len(ledges) or ledges[-1] < height // 3:
        return found
    front, top = ledges[-1], max(0, ledges[-1] - height // 10)
    if (np.hypot(down, across)[front + 4 : -4, width // 4 : -width // 4] > 3 * LEDGE_STEP).mean() > 0.01:
        return found
    level = np.abs(across) < 0.35 * np.abs(down)
    found[top:] = (level & (spans > LEDGE_SPAN / 2)[:, None])[top:]
    found[top:, : width // 6] = found[top:, -width // 6 :] = found[front - 2 :] = True
    return found
