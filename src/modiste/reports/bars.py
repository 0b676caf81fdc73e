"""A look's parts as bars from a zero line."""

from collections.abc import Sequence
from typing import NamedTuple

from modiste.records import Look
from modiste.reports.style import PART_COLOURS


class Bar(NamedTuple):
    name: str
    value: float
    colour: str
    start: float
    length: float
    """With `start`, a share of the track."""


def bars(look: Look, beside: Sequence[Look]) -> list[Bar]:
    """On one scale with all of the looks `beside` it."""
    values = [value for other in beside for value in other.parts.as_dict().values()]
    low, high = min(0, *values), max(1e-9, *values)
    return [
        Bar(name, value, PART_COLOURS[name], (min(value, 0) - low) / (high - low), abs(value) / (high - low))
        for name, value in look.parts.as_dict().items()
    ]
