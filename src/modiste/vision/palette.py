"""The colour label: up to five ranked colours of the foreground (Feng et al., section 3.1.1)."""

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Integers, Pixels
from modiste.records import Colour
from modiste.vision.colour_names import name_colours
from modiste.vision.colour_space import from_hex, perceptual, to_hex

MAX_COLOURS = 5
SAMPLES = 3000
CANDIDATES = 10
SAME = 9.0
"""Colours closer than this are shades of one. Lightness counts for `SHADING` of its size."""
SHADING = 0.42
LEAST_SHARE = 0.03
LEAST_ACCENT = 0.004
"""The share at which a vivid colour, unlike any other in the item, is still worth naming."""


def find_palette(pixels: Pixels, mask: Flags) -> tuple[Colour, ...]:
    rgb, trust = _sample(pixels, mask)
    points = perceptual(rgb) * np.array([SHADING, 1, 1], np.float32)
    centres = _fold(*_cluster(points, trust))
    groups = _nearest(points, centres)
    shares = np.bincount(groups, minlength=len(centres)) / len(groups)
    ranked = [group for group in np.argsort(-shares, kind="stable") if shares[group] > 0]
    shown = np.rint(_means(rgb, trust, groups, len(centres))[0][ranked]).astype(np.uint8)
    return tuple(
        Colour(to_hex(colour), name, round(float(shares[group]), 4))
        for colour, name, group in zip(shown, name_colours(shown), ranked, strict=True)
    )


def _sample(pixels: Pixels, mask: Flags) -> tuple[Pixels, Floats]:
    """Foreground pixels, and how far to trust each: one on an edge is a blend that is on no thread."""
    inner = cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8)).view(np.bool_)
    places = np.flatnonzero(inner if inner.sum() > 0.3 * mask.sum() else mask)
    if len(places) > SAMPLES:  # At random, since an even stride would beat against stripes.
        places = places[np.random.default_rng(0).integers(len(places), size=SAMPLES)]
    contrast = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return pixels.reshape(-1, 3)[places], 1 / (1 + (contrast.reshape(-1, 3)[places].max(axis=1) / 50) ** 2)


def _cluster(points: Floats, trust: Floats) -> tuple[Floats, Floats]:
    """Weighted k-means over occupied cells, seeded so that a small, far colour gets a centre."""
    cells = np.unique(np.floor(points / 2.5) @ [1e4, 1e2, 1], return_inverse=True)[1]
    points, weights = _means(points, trust, cells, cells.max() + 1)
    seeds, gaps = [int(weights.argmax())], np.full(len(points), np.inf)
    for _ in range(min(CANDIDATES, len(points)) - 1):
        gaps = np.minimum(gaps, np.square(points - points[seeds[-1]]).sum(axis=1))
        seeds.append(int((gaps * np.sqrt(weights)).argmax()))
    centres = points[seeds]
    for _ in range(4):
        centres, totals = _means(points, weights, _nearest(points, centres), len(centres))
        centres, totals = centres[totals > 0], totals[totals > 0]
    return centres, totals / totals.sum()


def _fold(centres: Floats, shares: Floats) -> Floats:
    """Merge shades of one colour, then drop specks and all but the five that matter most."""
    while True:
        gaps = np.linalg.norm(centres[:, None] - centres, axis=-1) + np.diag(np.full(len(centres), np.inf))
        a, b = np.unravel_index(gaps.argmin(), gaps.shape)
        if gaps[a, b] >= SAME:
            break
        centres[a] = np.average(centres[[a, b]], axis=0, weights=shares[[a, b]])
        shares[a] += shares[b]
        centres, shares = np.delete(centres, b, axis=0), np.delete(shares, b)
    tints = centres[:, 1:]
    tint_gaps = np.linalg.norm(tints[:, None] - tints, axis=-1)
    unlike_larger = np.where(shares > shares[:, None], tint_gaps, np.inf).min(axis=1) > 13
    accents = unlike_larger & (np.linalg.norm(tints, axis=1) > 18)
    weight = shares / np.where(accents, LEAST_ACCENT, LEAST_SHARE)
    kept = np.argsort(-weight, kind="stable")[:MAX_COLOURS]
    return centres[kept[weight[kept] >= 1]]


def _nearest(points: Floats, centres: Floats) -> Integers:
    return (np.square(centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)


def _means(points: Floats | Pixels, weights: Floats, groups: Integers, count: int) -> tuple[Floats, Floats]:
    """Each group's weighted mean and total weight."""
    totals = np.bincount(groups, weights, count).astype(float)
    sums = np.stack([np.bincount(groups, weights * channel, count) for channel in points.T], axis=1)
    return sums / np.maximum(totals, 1e-12)[:, None], totals


def palette_array(colours: tuple[Colour, ...]) -> Floats:
    """(MAX_COLOURS, 4): each colour's perceptual coordinates and share, then rows of zeros."""
    array = np.zeros((MAX_COLOURS, 4), np.float32)
    array[: len(colours), :3] = perceptual(np.stack([from_hex(colour.hex) for colour in colours]))
    array[: len(colours), 3] = [colour.share for colour in colours]
    return array
