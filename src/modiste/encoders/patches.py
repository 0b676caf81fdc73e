"""A photo as the image tower's tokens, with most of a plain backdrop left out.

Dropping backdrop patches outright ruins the vector, for two reasons that are both met here. Attention
expects the backdrop's bulk, so each patch that stays carries the number of patches it stands for. And
the model parks global sums in a few fixed positions (the anchors), so those always stay, alone.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from modiste.arrays import Integers, Pixels
from modiste.encoders.spec import Spec

FLAT = 2
"""A patch is flat when no pixel is further than this, in grey levels, from the mean around it."""
SAME_COLOUR = 12.0
"""A flat patch may stand for another whose mean colour is within this distance in RGB."""
STRIDE = 2
"""One flat patch stays in each square of this many patches a side."""
GOLDEN = (5**0.5 - 1) / 2
"""Multiples of this, modulo 1, order places evenly over the photo."""


class Tokens(NamedTuple):
    patches: Pixels
    """(tokens, patch * patch * 3)"""
    positions: Integers
    """(tokens,) places in the patch grid, row by row; anchors come first."""
    sizes: Integers
    """(tokens,) how many patches each stands for."""
    owners: Integers
    """(grid * grid,) the token that stands for each place."""


def squared(photo: Image.Image, spec: Spec) -> Image.Image:
    size, resample = (spec.image_size, spec.image_size), Image.Resampling(spec.resample)
    return ImageOps.fit(photo, size, resample) if spec.centre_crop else photo.resize(size, resample)


def tokenise(photo: Image.Image, spec: Spec) -> Tokens:
    square = squared(photo, spec)
    patches = _cut(np.asarray(square), spec)
    stands_for: Integers = np.arange(len(patches))
    order = stands_for
    if spec.anchors is not None:
        order = _order(spec.grid, tuple(spec.anchors))
        stands_for = _thin(square, patches, spec)
    positions = order[stands_for[order] == order]
    token_at = np.zeros(len(patches), np.int64)
    token_at[positions] = np.arange(len(positions))
    owners = token_at[stands_for]
    return Tokens(patches[positions], positions, np.bincount(owners), owners)


def _cut(pixels: Pixels, spec: Spec) -> Pixels:
    grid, side = spec.grid, spec.patch_size
    blocks = pixels[: grid * side, : grid * side].reshape(grid, side, grid, side, -1)
    return blocks.swapaxes(1, 2).reshape(grid * grid, -1)


@cache
def _order(grid: int, anchors: tuple[int, ...]) -> Integers:
    """Anchors, then the rest scattered, as merging keeps the earlier of two like tokens."""
    rest = np.setdiff1d(np.arange(grid * grid), anchors)
    return np.concatenate([anchors, rest[np.argsort(rest * GOLDEN % 1)]]).astype(np.int64)


def _thin(square: Image.Image, patches: Pixels, spec: Spec) -> Integers:
    """For each place, the place whose patch stands for it."""
    grey = square.convert("L")
    detail = np.abs(np.asarray(grey, np.int16) - np.asarray(grey.filter(ImageFilter.BoxBlur(2)), np.int16))
    is_flat = _cut(detail.astype(np.uint8), spec).max(axis=1) <= FLAT
    is_flat[spec.anchors] = False
    flat = np.flatnonzero(is_flat)
    stands_for = np.arange(len(patches))
    if len(flat) == 0:
        return stands_for

    places = np.stack(np.divmod(flat, spec.grid), axis=1)
    cells = (places // STRIDE) @ [spec.grid, 1]
    scattered = np.argsort(flat * GOLDEN % 1)
    kept = scattered[np.unique(cells[scattered], return_index=True)[1]]

    area = spec.patch_size**2
    colours = np.full(area, 1 / area, np.float32) @ patches[flat].reshape(len(flat), area, 3).astype(np.float32)
    alike = np.linalg.norm(colours[:, None] - colours[kept], axis=-1) <= SAME_COLOUR
    distances = np.where(alike, np.linalg.norm(places[:, None] - places[kept], axis=-1), np.inf)
    covered = distances.min(axis=1) <= STRIDE
    stands_for[flat[covered]] = flat[kept[distances[covered].argmin(axis=1)]]
    return stands_for
