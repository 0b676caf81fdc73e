"""Where to look closely at a fabric."""

import io
from itertools import product

import numpy as np
from PIL import Image

from modiste.records import CloseUp

SIDE = 0.28
"""Of the picture's shorter side."""
STEPS = 12


def close_ups(thumbnail: bytes, mask: bytes) -> tuple[CloseUp, ...]:
    """Three squares, apart from each other: those that lie most within the item, and of them the richest in detail."""
    image = Image.open(io.BytesIO(thumbnail)).convert("L")
    inside = np.asarray(Image.open(io.BytesIO(mask)).convert("L").resize(image.size)) / 255
    grey, (width, height) = np.asarray(image, float), image.size
    detail = sum(np.abs(np.diff(grey, axis=axis, prepend=grey.take([0], axis))) for axis in (0, 1))
    side = max(1, round(SIDE * min(width, height)))
    corners = list(product(*(np.linspace(0, length - side, STEPS).astype(int).tolist() for length in (width, height))))

    def merit(corner: tuple[int, ...]) -> tuple[bool, float, float]:
        window = np.s_[corner[1] : corner[1] + side, corner[0] : corner[0] + side]
        apart = all(max(abs(corner[0] - x), abs(corner[1] - y)) >= side for x, y in chosen)
        return apart, round(inside[window].mean(), 1), np.asarray(detail)[window].mean()

    chosen: list[tuple[int, ...]] = []
    while len(chosen) < 3:
        chosen.append(max(corners, key=merit))
    return tuple(CloseUp(x / width, y / height, side / width, side / height) for x, y in chosen)
