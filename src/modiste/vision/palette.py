"""The colour label: up to five ranked colours of the foreground (Feng et al., section 3.1.1)."""

from collections.abc import Sequence

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Integers, Pixels, nearest, unit
from modiste.records import Colour
from modiste.vision import blobs
from modiste.vision.colour_names import name_colours, typical_hex
from modiste.vision.colour_space import from_hex, perceptual, to_hex

MAX_COLOURS = 5
SAMPLES = 2000
REACH, BLEND = 3, 40
"""A pixel is a blend if the grey levels within REACH pixels of it span more than BLEND."""
CANDIDATES = 10
SAME = 9.0
"""Colours closer than this are shades of one. Lightness counts for `SHADING` of its size."""
SHADING = 0.42
LEAST_SHARE = 0.03
LEAST_ACCENT = 0.004
"""The share at which a vivid colour, unlike any other in the item, is still worth naming."""
_LINEAR = (np.arange(256) / 255) ** 2.2


def find_palette(pixels: Pixels, mask: Flags) -> tuple[Colour, ...]:
    rgb = _sample(pixels, mask)
    points = perceptual(rgb) * np.array([SHADING, 1, 1], np.float32)
    centres = _fold(*_cluster(points))
    groups = nearest(points, centres)
    shares = np.bincount(groups, minlength=len(centres)) / len(groups)
    ranked = [group for group in np.argsort(-shares, kind="stable") if shares[group] > 0]
    shown = np.rint(_means(rgb, np.ones(len(rgb)), groups, len(centres))[0][ranked]).astype(np.uint8)
    return tuple(
        Colour(to_hex(colour), name, round(float(shares[group]), 4))
        for colour, name, group in zip(shown, name_colours(shown), ranked, strict=True)
    )


def named_palette(names: Sequence[str]) -> tuple[Colour, ...]:
    """For a colourway with no photo: a typical shade of each name, and more of the earlier."""
    shares = unit(np.arange(len(names), 0, -1.0)) ** 2
    return tuple(
        Colour(typical_hex(name), name, round(float(share), 4)) for name, share in zip(names, shares, strict=True)
    )


def _sample(pixels: Pixels, mask: Flags) -> Pixels:
    """Foreground pixels, with blends resolved.

    A pixel on the edge of a stripe or a small print is a mix that no thread has, and a fine black and white
    check would read as grey. Such a pixel takes the darkest or the lightest colour near it, whichever
    covers more of it. A lens mixes light, not sRGB levels, so that is judged in linear light.
    """
    inner = blobs.shrink(mask, 1)
    inner = inner if inner.sum() > 0.3 * mask.sum() else mask
    places = np.flatnonzero(inner)
    if len(places) > SAMPLES:  # At random, since an even stride would beat against stripes.
        places = places[np.random.default_rng(0).integers(len(places), size=SAMPLES)]
    grey, window = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8), np.arange(-REACH, REACH + 1)
    span = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((len(window),) * 2, np.uint8))
    levels, suspect = grey.ravel(), span.ravel()[places] > BLEND
    own = places[suspect]
    near = (own[:, None] + (window[:, None] * mask.shape[1] + window).ravel()).clip(0, mask.size - 1)
    near = np.where(inner.ravel()[near], near, own[:, None])
    darkest, lightest = (near[np.arange(len(own)), pick(levels[near], axis=1)] for pick in (np.argmin, np.argmax))
    resolved = np.where(
        2 * _LINEAR[levels[own]] > _LINEAR[levels[darkest]] + _LINEAR[levels[lightest]], lightest, darkest
    )
    places[suspect] = np.where(levels[lightest] - levels[darkest] > BLEND, resolved, own)
    return pixels.reshape(-1, 3)[places]


def _cluster(points: Floats) -> tuple[Floats, Floats]:
    """Weighted k-means over occupied cells, seeded so that a small, far colour gets a centre."""
    cells = np.unique(np.floor(points / 2.5) @ [1e4, 1e2, 1], return_inverse=True)[1]
    points, weights = _means(points, np.ones(len(points)), cells, cells.max() + 1)
    seeds, gaps = [int(weights.argmax())], np.full(len(points), np.inf)
    for _ in range(min(CANDIDATES, len(points)) - 1):
        gaps = np.minimum(gaps, np.square(points - points[seeds[-1]]).sum(axis=1))
        seeds.append(int((gaps * np.sqrt(weights)).argmax()))
    centres = points[seeds]
    for _ in range(4):
        centres, totals = _means(points, weights, nearest(points, centres), len(centres))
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
