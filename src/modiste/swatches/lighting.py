"""Laying a flat sample over a surface, and lighting it."""

import cv2
import numpy as np

from modiste.arrays import Floats

KEY_LIGHT = (-0.42, -0.5, 0.76)
"""A unit vector towards the light: from the upper left, as in a product photo."""


def coordinates(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Each pixel's row and column."""
    grid = np.indices(shape, np.float32)
    return grid[0], grid[1]


def lay(sample: Floats, height: Floats, origin: tuple[float, float], angle: float = 0) -> Floats:
    """The sample as seen on a surface `height` pixels high, its grain turned by `angle` degrees about `origin`."""
    down, across = coordinates(height.shape)
    across, down = across - origin[0] + 0.12 * height, down - origin[1] - 0.35 * height
    cos, sin, middle = float(np.cos(np.radians(angle))), float(np.sin(np.radians(angle))), len(sample) / 2
    places = middle + cos * across - sin * down, middle + sin * across + cos * down
    return np.asarray(cv2.remap(sample, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), np.float32)


def light(colour: Floats, height: Floats, sheen: float = 0, towards: tuple[float, float, float] = KEY_LIGHT) -> Floats:
    """Soft diffuse light, under which a flat cloth keeps its own colour, plus a highlight for shiny ones."""
    slope_down, slope_across = np.gradient(height)
    normal = np.dstack([-slope_across, -slope_down, np.ones_like(height)])
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)
    facing = (normal @ np.array(towards, np.float32) - towards[2])[..., None]
    halfway = np.add(towards, (0, 0, 1)).astype(np.float32)
    highlight = np.clip(normal @ (halfway / np.linalg.norm(halfway)), 0, 1)[..., None] ** 46
    # The small constant is light off the surface itself, without which black cloth has no form.
    lit = colour * (1 + (0.5 + sheen) * np.minimum(facing, 0.3 * facing + 0.02)) + 0.11 * facing * (1 - colour)
    return lit + sheen * highlight * (1 - lit) * (0.5 + 0.5 * colour)
