"""Steps on binary images that both kinds of mask use."""

from functools import cache

import cv2
import numpy as np

from modiste.arrays import Flags, Integers, Pixels


@cache
def _disc(radius: int) -> Pixels:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2), np.uint8)


def grow(mask: Flags, radius: int) -> Flags:
    return cv2.dilate(mask.view(np.uint8), _disc(radius)).view(np.bool_)


def shrink(mask: Flags, radius: int) -> Flags:
    return cv2.erode(mask.view(np.uint8), _disc(radius)).view(np.bool_)


def label(mask: Flags, connectivity: int = 8) -> tuple[Integers, Integers]:
    """Each pixel's piece, from 1, and each piece's area. Piece 0 is all that is off, with area 0."""
    count, pieces = cv2.connectedComponents(mask.view(np.uint8), connectivity=connectivity)
    return np.asarray(pieces, np.intp), np.bincount(pieces[mask], minlength=count)


def pieces_touching(mask: Flags, seeds: Flags, connectivity: int = 8) -> Flags:
    pieces, areas = label(mask, connectivity)
    touched = np.zeros(len(areas), np.bool_)
    touched[pieces[seeds & mask]] = True
    return touched[pieces]


def large_pieces(mask: Flags, share: float) -> Flags:
    """The pieces with at least `share` of the largest one's area."""
    pieces, areas = label(mask)
    return (areas >= max(1, share * areas.max()))[pieces]


def frame(shape: tuple[int, ...], width: int = 1) -> Flags:
    border = np.ones(shape[:2], np.bool_)
    border[width:-width, width:-width] = False
    return border


def resize(mask: Flags, shape: tuple[int, ...]) -> Flags:
    if mask.shape == shape[:2]:
        return mask
    return cv2.resize(mask.view(np.uint8) * np.uint8(255), (shape[1], shape[0]), interpolation=cv2.INTER_LINEAR) > 127


def hull(mask: Flags) -> Flags:
    filled = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))), 1)
    return filled.view(np.bool_)


def bounds(mask: Flags, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold the mask."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return slice(max(0, y - margin), y + height + margin), slice(max(0, x - margin), x + width + margin)
