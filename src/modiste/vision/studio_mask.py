"""The item in a photo with a plain backdrop, which may be graded and as pale as the item itself.

A threshold on colour loses white garments, and a fill from the border leaks through their faint hems.
So the fill is stopped by both: by edges, and by any colour that a shadow on this backdrop could not have.
Levels are 8-bit grey levels throughout.
"""

from typing import NamedTuple

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Integers, Pixels
from modiste.records import Category
from modiste.vision import blobs

FAINT, CLEAR = 7, 22
"""Canny's thresholds. A step of one level measures about 3."""
PLAIN_RIM = 0.985
"""The share of the rim that must be free of edges, on three sides, for the backdrop to count as plain."""
DISTINCT = 40
"""A difference from the backdrop that soft shadows do not reach."""
RINGING = 0.06
"""JPEG leaves ripples beside an edge, of about this share of its height."""


class Residual(NamedTuple):
    """How each pixel differs from the backdrop behind it."""

    light: Floats
    tint: Floats
    contrast: Pixels
    """In the channel that differs most."""

    def could_be_shadow(self, slack: Floats | float) -> Flags:
        """A shadow darkens, and takes a little colour from the item as it does."""
        return (self.light < slack) & (self.tint < slack + 0.45 * np.abs(self.light))


def studio_mask(pixels: Pixels, category: Category) -> Flags | None:
    """None if the backdrop is not plain."""
    smooth, edges = find_edges(pixels)
    if not is_plain(edges):
        return None
    edges &= ~blobs.frame(edges.shape, 3)  # Resizing and scanning leave a line along the frame.
    edges &= blobs.large_pieces(blobs.grow(edges, 3), 0.03)
    around = blobs.grow(blobs.hull(edges), 3)
    if not edges.any() or around.mean() > 0.97:
        return None
    return separate(pixels, smooth, _backdrop(pixels, ~around), edges, around, category)


def separate(
    pixels: Pixels, smooth: Pixels, backdrop: Pixels, edges: Flags, around: Flags, category: Category
) -> Flags:
    """The item that lies within `around`, given what the backdrop would look like without it."""
    box = blobs.bounds(around, margin=10)
    residual = _residual(pixels[box], smooth[box], backdrop[box])
    mask = np.zeros_like(edges)
    mask[box] = _separate(residual, smooth[box], edges[box], around[box], category)
    return mask


def is_studio_shot(pixels: Pixels) -> bool:
    """Whether something stands on a plain backdrop."""
    edges = find_edges(pixels)[1]
    return is_plain(edges) and bool(edges.any())


def find_edges(pixels: Pixels, faint: int = FAINT, clear: int = CLEAR) -> tuple[Pixels, Flags]:
    """The photo smoothed, and its edges."""
    smooth = np.asarray(cv2.GaussianBlur(pixels, (3, 3), 0.7), np.uint8)
    return smooth, cv2.Canny(smooth, faint, clear, L2gradient=True) > 0


def is_plain(edges: Flags) -> bool:
    """One side is let off: a model's legs, or a strap, often leave the frame there."""
    width = max(2, min(edges.shape) // 25)
    sides = (edges[:width], edges[-width:], edges[:, :width], edges[:, -width:])
    return sorted(1 - side.mean() for side in sides)[1] >= PLAIN_RIM


def _backdrop(pixels: Pixels, outside: Flags) -> Pixels:
    """The backdrop as it would look with the item taken away."""
    known = outside.view(np.uint8) * np.uint8(255)
    both = cv2.resize(cv2.merge([cv2.copyTo(pixels, known), known]), (96, 128), interpolation=cv2.INTER_NEAREST)
    both = cv2.resize(both.astype(np.float32), (24, 32), interpolation=cv2.INTER_AREA)
    near, middle, far = (cv2.GaussianBlur(both, (0, 0), sigma) for sigma in (0.8, 3, 10))
    spread = near + 0.03 * middle + 0.001 * far
    estimate = cv2.convertScaleAbs(255 * spread[..., :3] / np.maximum(spread[..., 3:], 1e-12))
    return np.asarray(cv2.resize(estimate, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR), np.uint8)


def _residual(pixels: Pixels, smooth: Pixels, backdrop: Pixels) -> Residual:
    red, green, blue = cv2.split(cv2.subtract(smooth, backdrop, dtype=cv2.CV_32F))
    light = (red + green + blue) / 3
    tint = cv2.magnitude(cv2.blur(red - green, (3, 3)), cv2.blur((red + green) / 2 - blue, (3, 3)))
    contrast = np.maximum.reduce(cv2.split(cv2.absdiff(pixels, backdrop)))
    return Residual(np.asarray(light, np.float32), np.asarray(tint, np.float32), contrast)


def _separate(residual: Residual, smooth: Pixels, edges: Flags, around: Flags, category: Category) -> Flags:
    ripple = RINGING * cv2.dilate(residual.contrast, np.ones((15, 15), np.uint8)).astype(np.float32)
    step = cv2.morphologyEx(cv2.cvtColor(smooth, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = edges & (step >= ripple)
    peak = cv2.dilate(residual.contrast, np.ones((7, 7), np.uint8))
    solid = around & (residual.contrast > np.maximum(DISTINCT, peak // 3))
    walls = edges | solid | (around & ~residual.could_be_shadow(4 + ripple))
    # Garments hide the backdrop; a chain, a sandal or a dark bag's handle frames it.
    openwork = category in (Category.JEWELLERY, Category.SHOES) or (
        category in (Category.BAG, Category.ACCESSORY) and bool(solid.sum() > 0.1 * around.sum())
    )
    bare = (np.abs(residual.light) < 2.5 + ripple) & (residual.tint < 3 + ripple)
    outline = ~_fill(walls, bare, ~around, seal=2 if openwork else 5)
    mask = solid | _pale_parts(outline, solid, edges, residual, openwork)
    pieces, areas = blobs.label(mask)
    pool_of_light = _unbounded(pieces, ~mask, edges | solid) & (openwork | (areas < 0.25 * areas.max()))
    mask &= ~(pool_of_light & (areas < areas.max()))[pieces]
    if not openwork:
        mask = _mended(mask, solid, around)
    # A fine chain or strap comes in fragments, so specks are judged with their near neighbours.
    return mask & blobs.large_pieces(blobs.grow(mask, 2), 0.01)


def _mended(mask: Flags, solid: Flags, around: Flags) -> Flags:
    """Make good where the fill got into cloth of the backdrop's own colour."""
    if mask.sum() < 0.55 * around.sum() and solid.sum() < 0.1 * around.sum():  # Right in: join what is left, by rows.
        mask = np.logical_or.accumulate(mask, axis=1) & np.logical_or.accumulate(mask[:, ::-1], axis=1)[:, ::-1]
    reach = 7 if solid.sum() > 0.15 * mask.sum() else 4  # A check or a stripe leaves wider notches.
    closed = blobs.shrink(blobs.grow(mask, reach), reach) & around
    if solid.sum() > 0.8 * closed.sum():  # One solid colour: its gaps are real.
        return mask
    return mask | ~blobs.pieces_touching(~closed, ~around, 4)


def _unbounded(pieces: Integers, off: Flags, edges: Flags) -> Flags:
    """For each piece, whether it fades into the backdrop with no edge along most of its shore."""
    shore, count = blobs.grow(off, 1), pieces.max() + 1
    lined = np.bincount(pieces[shore & blobs.grow(edges, 2)], minlength=count)
    return lined < 0.35 * np.bincount(pieces[shore], minlength=count)


def _fill(walls: Flags, bare: Flags, outside: Flags, seal: int) -> Flags:
    """What a fill from `outside` reaches, when it cannot pass a break of under 2 * `seal` pixels."""
    wide = blobs.pieces_touching(~blobs.grow(walls, seal) | outside, outside, 4)
    # Bare backdrop is followed into narrower places, such as between trouser legs.
    narrow = blobs.pieces_touching(wide | (bare & ~blobs.grow(walls, 2)), wide, 4)
    return (blobs.grow(wide, seal + 1) | blobs.grow(narrow, 2)) & ~walls


def _pale_parts(outline: Flags, solid: Flags, edges: Flags, residual: Residual, openwork: bool) -> Flags:
    """Of what the outline holds beside solid colour: the cloth, without fringe, shadow or enclosed backdrop."""
    pale, beside_solid = outline & ~solid, blobs.grow(solid, 2)
    cores, areas = blobs.label(blobs.shrink(pale, 2))
    shadowy = residual.could_be_shadow(3.5)
    smooth = ~blobs.grow(edges & ~beside_solid, 1)
    backdrop_like = shadowy & smooth & (residual.light > (-20 if openwork else -3))
    is_gap = np.bincount(cores[backdrop_like], minlength=len(areas)) > (0.5 if openwork else 0.9) * areas
    is_gap[0] = False
    gaps = blobs.grow(is_gap[cores], 4) & pale
    thick = blobs.grow((cores > 0) & ~is_gap[cores], 3) & pale
    # Too thin to have a core: fine stripes and prints within, or a pale strap or chain.
    thin = blobs.shrink(outline, 3) & (not openwork or residual.contrast > 12)
    thin |= ~beside_solid & (residual.contrast > 8)
    kept = thick | (thin & pale & (~gaps | (residual.contrast > 20)))
    return (
        kept
        if solid.sum() < (0.4 if openwork else 1) * kept.sum()
        else kept & ~_strays(kept, solid, edges, residual, openwork)
    )


def _strays(pale: Flags, solid: Flags, edges: Flags, residual: Residual, openwork: bool) -> Flags:
    """Pale pieces that hang off a solid item and are crumbs, shadows, or pools of light with no outline."""
    off = ~(pale | solid)
    body = blobs.shrink(blobs.grow(solid, 3), 3)
    pieces, areas = blobs.label(pale & blobs.pieces_touching(~body, off, 4))
    shaded = residual.could_be_shadow(3.5) & (residual.light < -3)
    shadow = np.bincount(pieces[shaded], minlength=len(areas)) > 0.7 * areas
    minor, crumb = areas < 0.25 * solid.sum(), areas < 0.03 * solid.sum()
    # A strap is as small as a crumb, but reaches well away from the body.
    reaches = np.bincount(pieces[~blobs.grow(body, 6) & ~shaded], minlength=len(areas)) > 0.3 * areas
    stray = ((shadow | _unbounded(pieces, off, edges)) & (openwork | minor)) | (crumb & ~reaches)
    return stray[pieces] & (pieces > 0)
