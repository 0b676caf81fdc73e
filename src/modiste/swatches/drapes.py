"""A swatch on a geometry, under a light."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from modiste.arrays import Pixels
from modiste.encoders.encoder import cores
from modiste.errors import InputError, PhotoError
from modiste.records import Drape
from modiste.swatches.geometries import GEOMETRIES, surface
from modiste.swatches.lighting import LIGHTS, light, wrap
from modiste.vision.photos import SWATCH_SIZE, decode, shrunk

BACKDROP = 0.8
SIZES = range(64, 2049)


class Staging(NamedTuple):
    geometry: str
    light: str


HELD_OUT = "draped-sphere"
"""No tuning sees this geometry, so it can show whether tuning has taught anything general."""
FOR_TUNING = tuple(Staging(*pair) for pair in product(GEOMETRIES, LIGHTS) if pair[0] != HELD_OUT)


def stagings(geometries: Sequence[str] = (), lights: Sequence[str] = ()) -> list[Staging]:
    """Each of these geometries under each of these lights. None means all."""
    pairs = product(_chosen(lights, LIGHTS, "light"), _chosen(geometries, GEOMETRIES, "geometry"))
    return [Staging(geometry, light) for light, geometry in pairs]


def previews(name: str, swatch: Path | Image.Image, chosen: Sequence[Staging], size: int, sheen: float) -> list[Drape]:
    try:
        pixels = np.asarray(decode(swatch, SWATCH_SIZE).image if isinstance(swatch, Path) else swatch.convert("RGB"))
    except PhotoError as error:
        raise PhotoError(f"{name}: {error}.") from error
    with ThreadPoolExecutor(cores()) as pool:
        views = pool.map(lambda staging: Image.fromarray(drape(pixels, staging, size, sheen)), chosen)
        return [Drape(name, *staging, view) for staging, view in zip(chosen, views, strict=True)]


def drape(swatch: Pixels, staging: Staging, size: int, sheen: float = 0) -> Pixels:
    """A (size, size, 3) picture of the swatch's middle square."""
    if size not in SIZES or not 0 <= sheen <= 1:
        raise InputError(f"A drape is {SIZES[0]} to {SIZES[-1]:,} pixels wide, with a sheen from 0 to 1.")
    shape, source, side = surface(staging.geometry, size), LIGHTS[staging.light], min(swatch.shape[:2])
    top, left = ((length - side) // 2 for length in swatch.shape[:2])
    sample = shrunk(swatch[top : top + side, left : left + side], size).astype(np.float32) / 255
    cloth = wrap(sample, shape.across * (len(sample) / 2), shape.down * (len(sample) / 2))
    # Hollows get less light than ridges do.
    hollow = np.minimum(shape.height - cv2.blur(shape.height, (size // 9, size // 9)), 0) * (shape.inside > 0.1)
    lit = (
        light(cloth, shape.height * (size / 2), sheen, source)
        * (1 + 2.5 * cv2.blur(hollow, (size // 40 + 1,) * 2))[..., None]
    )
    cover = np.clip(shape.inside * (size / 2) + 0.5, 0, 1)
    shift = np.array([[1, 0, -0.03 * size * source.towards[0]], [0, 1, -0.03 * size * source.towards[1]]])
    shadow = cv2.GaussianBlur(cv2.warpAffine(cover, shift, (size, size)), (0, 0), size / 90)
    backdrop = (BACKDROP * (1 - 0.3 * source.contrast * shadow))[..., None] * np.array(source.tint, np.float32)
    return np.rint(255 * np.clip(backdrop + cover[..., None] * (lit - backdrop), 0, 1)).astype(np.uint8)


def _chosen(names: Sequence[str], known: Collection[str], kind: str) -> list[str]:
    wanted = ["-".join(name.casefold().replace("_", " ").split()) for name in names]
    for name, given in zip(wanted, names, strict=True):
        if name not in known:
            raise InputError(f"{given!r} is not a {kind}. Choose from {', '.join(known)}.", kind)
    return list(dict.fromkeys(wanted or known))
