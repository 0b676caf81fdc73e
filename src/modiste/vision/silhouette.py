"""A mask as a small picture of shape alone."""

import cv2
import numpy as np

from modiste.arrays import Flags, Pixels
from modiste.vision import blobs

SIDE = 32


def silhouette(mask: Flags) -> Pixels:
    """(SIDE, SIDE) coverage, cropped to the item and centred, so that framing does not count as shape."""
    item = mask[blobs.bounds(mask)].astype(np.uint8) * 255
    side = max(item.shape)
    square = np.pad(item, [((side - length) // 2, (side - length + 1) // 2) for length in item.shape])
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)
