"""Making up a garment from its pattern and cloth, and photographing it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from modiste.arrays import Floats, Pixels
from modiste.demo.outlines import completed, mirrored, trace
from modiste.swatches.lighting import coordinates, lay, light
from modiste.swatches.weaves import SHEEN, cloth, noise
from modiste.vision import blobs
from modiste.vision.photos import GARMENT_SIZE, shrunk

SCALE = 8
"""Pixels per unit of the pattern. The photo is drawn at twice its size, then shrunk."""
PAGE = (125 * SCALE, 100 * SCALE)
BACKDROP = (0.925, 0.918, 0.905)
NOTIONS = {"sole": ("leather", "#33261f"), "button": ("leather", "#efe9dc"), "gold": ("metal", "#c9a24e")}
KNITS = ("knit", "cable", "rib")


@dataclass(frozen=True)
class Panel:
    lines: list[Floats]
    seams: list[Floats]
    stitches: list[Floats]
    grain: float
    options: Mapping[str, Any]


def photograph(pattern: Sequence[Mapping[str, Any]], weave: str, dyes: Sequence[str], seed: int) -> Pixels:
    random = np.random.default_rng(seed)
    samples: dict[str, tuple[Floats, float]] = {}
    garment, cover = np.zeros((*PAGE, 3), np.float32), np.zeros(PAGE, np.float32)
    for panel in _panels(pattern):
        material = panel.options.get("of", "cloth")
        if material not in samples:
            samples[material] = _material(material, weave, dyes, seed)
        _sew(garment, cover, panel, *samples[material], random)
    shadow = np.roll(cv2.GaussianBlur(cover, (0, 0), 1.3 * SCALE), (SCALE, SCALE // 2), axis=(0, 1))
    backdrop = (1 - 0.13 * shadow[..., None]) * np.array(BACKDROP, np.float32)
    return shrunk(_developed(garment + backdrop * (1 - cover[..., None])), GARMENT_SIZE)


def photograph_swatch(weave: str, dyes: Sequence[str], seed: int) -> Pixels:
    sample = cloth(weave, dyes, 640, pitch=7, seed=seed)
    return _developed(light(sample, 7 * noise((640, 640), (320, 130), np.random.default_rng(seed))))


def _panels(pattern: Sequence[Mapping[str, Any]]) -> Iterator[Panel]:
    for entry in pattern:
        seams, stitches, grain = trace(entry.get("seams", "")), trace(entry.get("stitches", "")), entry.get("grain", 0)
        if "half" in entry:
            outline = completed(trace(entry["half"])[0], closed="ribbon" not in entry)
            yield Panel([outline], seams + mirrored(seams), stitches + mirrored(stitches), grain, entry)
            continue
        lines = trace(entry.get("whole") or entry["pair"])
        if "pair" in entry:
            yield Panel(mirrored(lines), mirrored(seams), mirrored(stitches), -grain, entry)
        yield Panel(lines, seams, stitches, grain, entry)


def _material(material: str, weave: str, dyes: Sequence[str], seed: int) -> tuple[Floats, float]:
    """A sample of the material, and its sheen."""
    if material in NOTIONS:
        weave, dyes = NOTIONS[material][0], NOTIONS[material][1:]
    elif material == "trim":
        weave, dyes = "leather", dyes[-1:]
    elif material == "rib":
        weave = "rib" if weave in KNITS else "twill"
    sample = cloth(weave, dyes, PAGE[0] if material == "cloth" else 320, pitch=3, seed=seed)
    return (0.68 * sample, 0) if material == "lining" else (sample, SHEEN.get(weave, 0))


def _sew(
    garment: Floats, cover: Floats, panel: Panel, sample: Floats, sheen: float, random: np.random.Generator
) -> None:
    """Lay a panel over the garment so far, which is premultiplied by `cover`."""
    whole = _ink(panel.lines, panel.options.get("ribbon"))
    box = blobs.bounds(whole > 0, margin=3 * SCALE)
    alpha = whole[box].astype(np.float32) / 255
    seams = cv2.GaussianBlur(_ink(panel.seams, 0.3)[box].astype(np.float32) / 255, (0, 0), 1.6)
    height = _height(whole[box], box, panel.options, random) - 3 * seams
    origin = (PAGE[1] / 2 - box[1].start, PAGE[0] / 2 - box[0].start)
    colour = light(lay(sample, height, origin, panel.grain), height, sheen) * (1 - 0.22 * seams[..., None])
    dashes = [dash for line in panel.stitches for dash in _dashes(line)]
    colour += (0.55 * colour.mean() + (0.38, 0.3, 0.18) - colour) * (_ink(dashes, 0.2)[box] / 400)[..., None]

    cast = np.roll(cv2.GaussianBlur(alpha, (0, 0), 0.55 * SCALE), (3, 1), axis=(0, 1))
    garment[box] = garment[box] * ((1 - 0.42 * cast) * (1 - alpha))[..., None] + colour * alpha[..., None]
    cover[box] += alpha * (1 - cover[box])


def _height(shape: Pixels, box: tuple[slice, slice], options: Mapping[str, Any], random: np.random.Generator) -> Floats:
    """A panel swells from its edges, and hangs in folds that deepen towards the hem."""
    inward = cv2.distanceTransform((shape > 127).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    reach = min(float(inward.max()), 5 * SCALE * options.get("puff", 1))
    swell = 0.42 * options.get("puff", 1) * reach * (1 - np.exp(-2.2 * inward / max(reach, 1)))
    height = cv2.GaussianBlur(swell, (0, 0), max(1, reach / 9))
    down, across = coordinates(shape.shape)
    fall = down / len(shape)
    folds: Any = noise(shape.shape, (34 * SCALE, 6.5 * SCALE), random)
    if "apex" in options:  # Folds fan out from a point above the waist.
        drop = down + box[0].start - options["apex"] * SCALE
        fan = (across + box[1].start - PAGE[1] / 2) / drop * drop.max() / (shape.shape[1] / 2)
        folds = cv2.remap(
            folds, (fan + 1) * shape.shape[1] / 2, down / 2, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )
        height += (3 + 7 * fall) * np.abs(np.sin(fan * options.get("pleats", 0) * np.pi / 2))
    creases = noise(shape.shape, (7 * SCALE, 5 * SCALE), random)
    wrinkles = options.get("folds", 0) * ((1.2 + 5 * fall) * folds + 0.7 * creases)
    return np.asarray(height + cv2.GaussianBlur(wrinkles, (0, 0), 3), np.float32)


def _ink(lines: Sequence[Floats], width: float | None) -> Pixels:
    """The lines drawn `width` units wide, or with None, the areas within them."""
    page = np.zeros(PAGE, np.uint8)
    points = [np.rint((line + np.array([50, 0])) * SCALE * 16).astype(np.int32) for line in lines]
    if width is None:
        cv2.fillPoly(page, points, 255, cv2.LINE_AA, shift=4)
    else:
        cv2.polylines(page, points, False, 255, max(1, round(width * SCALE)), cv2.LINE_AA, shift=4)
    return page


def _dashes(line: Floats) -> Floats:
    along = np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])
    ends = np.arange(0, along[-1], 1.3)[:, None] + (0, 0.7)
    return np.dstack([np.interp(ends, along, axis) for axis in line.T])


def _developed(image: Floats) -> Pixels:
    return np.rint(255 * image.clip(0, 1)).astype(np.uint8)
