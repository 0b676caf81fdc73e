"""Laying a flat sample over a surface, and lighting it."""

from typing import NamedTuple

import cv2
import numpy as np

from modiste.arrays import Floats


class Light(NamedTuple):
    towards: tuple[float, float, float]
    """A unit vector to the light: right, down, and out of the picture."""
    contrast: float
    """How dark cloth gets as it turns away."""
    tint: tuple[float, float, float] = (1, 1, 1)
    shade: tuple[float, float, float] = (0, 0, 0)
    """What the surroundings add where the light does not reach."""


LIGHTS = {
    "interior": Light((-0.42, -0.5, 0.76), 0.5),
    "outdoor": Light((0.52, -0.62, 0.59), 0.72, (1.07, 1.02, 0.93), (0.0, 0.03, 0.11)),
    "studio": Light((-0.77, -0.12, 0.63), 0.9, (0.97, 0.99, 1.03)),
}
"""Soft daylight from the upper left, as in a product photo; low sun under a blue sky; one hard lamp at the side."""


def coordinates(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Each pixel's row and column."""
    grid = np.indices(shape, np.float32)
    return grid[0], grid[1]


def lay(sample: Floats, height: Floats, origin: tuple[float, float], angle: float = 0) -> Floats:
    """The sample as seen on a surface `height` pixels high, its grain turned by `angle` degrees about `origin`."""
    down, across = coordinates(height.shape)
    return wrap(sample, across - origin[0] + 0.12 * height, down - origin[1] - 0.35 * height, angle)


def wrap(sample: Floats, across: Floats, down: Floats, angle: float = 0) -> Floats:
    """The sample's colour at each of these places, in pixels from its middle."""
    cos, sin = float(np.cos(np.radians(angle))), float(np.sin(np.radians(angle)))
    places = sample.shape[1] / 2 + cos * across - sin * down, len(sample) / 2 + sin * across + cos * down
    return np.asarray(cv2.remap(sample, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), np.float32)


def light(colour: Floats, height: Floats, sheen: float = 0, source: Light = LIGHTS["interior"]) -> Floats:
    """Diffuse light, under which a flat cloth keeps its own lightness, plus a highlight for shiny ones."""
    slope_down, slope_across = np.gradient(height)
    normal = np.dstack([-slope_across, -slope_down, np.ones_like(height)])
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)
    towards, tint, shade = (np.array(triple, np.float32) for triple in (source.towards, source.tint, source.shade))
    facing = (np.maximum(normal @ towards, -0.25) - towards[2])[..., None]
    halfway = np.add(towards, (0, 0, 1)).astype(np.float32)
    highlight = np.clip(normal @ (halfway / np.linalg.norm(halfway)), 0, 1)[..., None] ** 46
    turned = np.minimum(facing, 0.3 * facing + 0.02)
    # The small constant is light off the surface itself, without which black cloth has no form.
    lit = colour * (tint * (1 + (source.contrast + sheen) * turned) - shade * turned) + 0.11 * facing * (1 - colour)
    return lit + sheen * highlight * (1 - lit) * (0.5 + 0.5 * colour)
