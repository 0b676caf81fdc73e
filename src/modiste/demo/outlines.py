"""The outlines of `cuts.toml` as points on the page."""

import re

import numpy as np

from modiste.arrays import Floats

_STEP = re.compile(r"([MLQO])([^MLQO]*)")
_ALONG = np.linspace(0, 1, 24)[1:, None]
_AROUND = np.linspace(0, 2 * np.pi, 64)


def trace(path: str) -> list[Floats]:
    """A (points, 2) line for each `M` and each `O` of the path."""
    lines: list[Floats] = []
    for command, numbers in _STEP.findall(path):
        points = np.array(numbers.split(), float).reshape(-1, 2)
        if command == "M":
            lines.append(points)
        elif command == "O":
            lines.append(points[0] + points[1] * np.column_stack([np.cos(_AROUND), np.sin(_AROUND)]))
        else:
            start = lines[-1][-1]
            control = points[0] if command == "Q" else (lines[-1][-1] + points[0]) / 2
            end = points[-1]
            curve = (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * control + _ALONG**2 * end
            lines[-1] = np.vstack([lines[-1], curve])
    return lines


def mirrored(lines: list[Floats]) -> list[Floats]:
    return [line * (-1, 1) for line in lines]


def completed(half: Floats, closed: bool) -> Floats:
    """A symmetrical outline from its right half."""
    other = (half * (-1, 1))[::-1]
    return np.vstack([half, other] if closed else [other, half])
