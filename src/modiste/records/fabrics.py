"""Searches, descriptions, captions and drapes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from modiste.records.common import Record, Skipped

if TYPE_CHECKING:
    from PIL.Image import Image


class Aspect(StrEnum):
    """What a search by photo matches."""

    COLOUR = "colour"
    SHAPE = "shape"
    PATTERN = "pattern"
    BOTH = "both"


@dataclass(frozen=True)
class Match(Record):
    id: str
    score: float
    """Orders the results of one query. It means nothing beside another query's."""
    weak: bool = False
    """True of an item that is only the nearest thing, and not what was asked for."""


@dataclass(frozen=True)
class Ranking(Record):
    query: str
    results: tuple[Match, ...]
    without: tuple[str, ...] = ()
    """What the query was read as ruling out."""
    weak: bool = False
    """True when nothing fits: every result is weak."""


@dataclass(frozen=True)
class Description(Record):
    """What someone wrote about an item."""

    text: str
    item: str | None = None
    describer: str | None = None
    where: str = ""
    """Its place in its source, for messages."""


@dataclass(frozen=True)
class Caption(Record):
    id: str
    caption: str
    keywords: tuple[str, ...]
    """Lemmas. Those of a measured caption are in order of certainty."""
    source: str
    """`measured`, `edited`, or the name of the generative model."""


@dataclass(frozen=True)
class TuneReport(Record):
    descriptions: int
    items: int
    validation_items: int
    """Held out of training. The figures are on them."""
    before: Mapping[str, float]
    after: Mapping[str, float]
    improved: tuple[str, ...]
    """Of `words`, `photos` and `captioner`. If there is none, the library has kept the model that it had."""
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Drape(Record):
    id: str
    geometry: str
    light: str
    image: "Image" = field(repr=False, compare=False)
    path: str | None = None
    """The file that it was drawn in."""

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "image"}


@dataclass(frozen=True)
class Histogram(Record):
    mean: float
    edges: tuple[float, ...]
    shares: tuple[float, ...]
    """One fewer than the edges. They add up to 1."""


@dataclass(frozen=True)
class ImageStatistics(Record):
    photos: int
    luminance: Histogram
    """Of pixels, from 0 to 1."""
    gradients: Histogram
    """Of the steps in luminance between neighbouring pixels."""
    entropy: Histogram
    """Of photos: the bits in each one's grey-level co-occurrence matrix."""
