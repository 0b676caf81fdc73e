"""The records that users meet."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any


class Category(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    ONE_PIECE = "one-piece"
    OUTERWEAR = "outerwear"
    SHOES = "shoes"
    BAG = "bag"
    HAT = "hat"
    JEWELLERY = "jewellery"
    ACCESSORY = "accessory"
    FABRIC = "fabric"
    OTHER = "other"


class Audience(StrEnum):
    WOMEN = "women"
    MEN = "men"
    CHILDREN = "children"
    UNISEX = "unisex"


class Verdict(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Record:
    def as_dict(self: Any) -> dict[str, Any]:
        """The record as plain values, as `--json` prints it."""
        return asdict(self)


@dataclass(frozen=True)
class Colour(Record):
    hex: str
    """sRGB, as `#rrggbb`."""
    name: str
    share: float
    """Of the garment's pixels, from 0 to 1."""


@dataclass(frozen=True)
class Item(Record):
    """One colourway of a product. Each field shows the user's correction if there is one, else the import."""

    id: str
    category: Category
    type: str
    """The shop's own word, such as `kaftan`, or else the kind of thing that the photo shows."""
    title: str | None
    colours: tuple[Colour, ...]
    """Up to five, largest first."""
    in_stock: bool
    """Unknown stock counts as in stock."""
    stock: int | None
    price: float | None
    audience: Audience | None
    product: str | None
    style: str | None
    """Shared by recolours of one design."""
    source: str
    """The folder or table that the item came from."""
    photos: tuple[str, ...]
    """Keys of its photos in the library; the first is the main one."""
    columns: Mapping[str, str]
    """The source's other columns, as they were written."""
    confidence: float | None
    """How sure the category is, from 0 to 1, if it was guessed from the photo."""
    corrected: tuple[str, ...]
    """The fields that the user has set."""

    @property
    def label(self) -> str:
        """Its title, or else its colour and type."""
        return self.title or f"{self.colours[0].name} {self.type}".capitalize()


@dataclass(frozen=True)
class Removal(Record):
    id: str
    removed: bool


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
    """The look's, with this item in place of the weakest."""


@dataclass(frozen=True)
class Explanation(Record):
    sentence: str
    weakest: str
    """The piece whose pairs add least."""
    swap: Swap | None
    """Its best available replacement, if any is better."""
    backing: tuple[Outfit, ...]
    """The learned outfits that hold most of the look's pieces, or pieces most like them."""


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
class Match(Record):
    id: str
    score: float


@dataclass(frozen=True)
class Ranking(Record):
    query: str
    results: tuple[Match, ...]


@dataclass(frozen=True)
class Skipped(Record):
    """An input that was left out while the rest went ahead."""

    where: str
    reason: str


@dataclass(frozen=True)
class AddReport(Record):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    encoded: int = 0
    """Photos that went through the model; the rest were already known by their content."""
    still_removed: int = 0
    """Items of the source that the user had removed, and that stay so."""
    skipped: tuple[Skipped, ...] = field(default=())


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


@dataclass(frozen=True)
class Estimate(Record):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Evaluation(Record):
    """One method's results."""

    method: str
    measures: Mapping[str, Estimate]
    questions: int
    unanswered: int
    """Questions that name an item the library lacks. They are left out of the measures."""
    overlap: int
    """Questions whose true outfit is among those learned from."""
    seed: int
    model: str
    note: str | None = None
    """Why there are no measures."""
