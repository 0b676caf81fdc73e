"""Outfits, looks, and what is learned of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from modiste.records.common import Record, Skipped
from modiste.records.items import Category


class Verdict(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"


class Ruling(StrEnum):
    """A verdict, or hiding a look without teaching anything."""

    APPROVED = "approved"
    REJECTED = "rejected"
    HIDDEN = "hidden"


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True)
class Outfit(Record):
    """Items that someone put together."""

    items: tuple[str, ...]
    name: str | None = None
    date: str | None = None
    """As precise as it was given: `2023`, `2023-05` or `2023-05-17`."""
    likes: int | None = None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Judged(Record):
    items: tuple[str, ...]
    verdict: Ruling | None
    """None once it is taken back."""


@dataclass(frozen=True)
class Batch(Record):
    """The outfits of one import."""

    id: int
    source: str
    added: str
    """When, in UTC."""
    outfits: int
    period: int
    """0, and 1 more after each `learn --update`."""


@dataclass(frozen=True)
class Parts(Record):
    """The four terms that add up to a score."""

    graph: float
    colour: float
    shape: float
    texture: float


@dataclass(frozen=True)
class Pair(Record):
    """What two items add to their look's score."""

    items: tuple[str, str]
    score: float
    parts: Parts


@dataclass(frozen=True)
class Swap(Record):
    item: str
    score: float
    """The look's, with this item in place of the other."""


@dataclass(frozen=True)
class Explanation(Record):
    sentence: str
    weakest: str
    """The piece whose pairs add least."""
    swap: Swap | None
    """Its best available replacement, if any is better."""
    backing: tuple[Outfit, ...]
    """The learned outfits that hold most of the look's pieces, or pieces most like them."""
    textures: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each piece, the fabric words that its photo bears out."""


@dataclass(frozen=True)
class Look(Record):
    """Scored items. `score` is the sum of `parts`, and also of the scores of `pairs`."""

    items: tuple[str, ...]
    score: float
    parts: Parts
    percentile: float
    """From 0 to 100: the share of random looks with the same slots that score lower."""
    pairs: tuple[Pair, ...]
    explanation: Explanation | None = None
    partial: bool = False
    """True of a composed look that has no shoes, or does not clothe the body."""
    around: str | None = None
    """The item that this look styles, when a whole catalogue is styled."""


@dataclass(frozen=True)
class Unscored(Record):
    """Stands in a list of looks for one that could not be scored, so that the list stays aligned."""

    items: tuple[str, ...]
    error: str
    score: None = None
    parts: None = None
    percentile: None = None


@dataclass(frozen=True)
class LearnReport(Record):
    added: int
    """Outfits newly stored."""
    outfits: int
    """Outfits learned from."""
    items: int
    """Distinct items in them."""
    trained: bool
    """False when nothing had changed since the last time."""
    skipped: tuple[Skipped, ...] = ()
    losses: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For the paper's method: each category's latest losses, and its steps and seconds of training."""


@dataclass(frozen=True)
class Cluster(Record):
    """Items of one category that are alike in one attribute, the most typical first."""

    category: Category
    attribute: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Shift(Record):
    """A change in the share of outfits that hold something, from one period to the next."""

    kind: str
    """`colour`, `shape` or `pairing`."""
    name: str
    before: float
    after: float


@dataclass(frozen=True)
class Trend(Record):
    period: str
    outfits: int
    top_looks: tuple[Look, ...]
    rising: tuple[Shift, ...]
    falling: tuple[Shift, ...]
