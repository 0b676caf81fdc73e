"""Items, and what adding them reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from modiste.records.common import Record, Skipped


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
    caption: str | None
    """The user's own, if they wrote one."""
    colours: tuple[Colour, ...]
    """Up to five, largest first."""
    in_stock: bool
    """Unknown stock counts as in stock."""
    published: bool
    """False of a draft, a gift card and a free or hidden product. They are never suggested."""
    retired: bool
    """Its source no longer lists it. It counts as sold out until it comes back."""
    borrowed_photo: bool
    """The photo is of another colourway. Its colours are those of its name, where that is a known one."""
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
class Change(Record):
    id: str
    action: str
    """`added`, `updated`, `renamed` or `retired`."""
    detail: str


@dataclass(frozen=True)
class AddReport(Record):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    encoded: int = 0
    """Photos that went through the model; the rest were already known by their content."""
    still_removed: int = 0
    """Items of the source that the user had removed, and that stay so."""
    renamed: int = 0
    retired: int = 0
    skipped: tuple[Skipped, ...] = ()
    changes: tuple[Change, ...] = ()
    """Given by a dry run only."""


@dataclass(frozen=True)
class CheckReport(Record):
    items: int
    photos: int
    model: str
    rebuilt: tuple[str, ...]
    lost: tuple[str, ...]
    """What was damaged and could not be made again, each with its remedy."""


@dataclass(frozen=True)
class ExportReport(Record):
    path: str
    count: int
    kind: str
    """`items`, `looks`, `products` or `taste`."""
    skipped: tuple[Skipped, ...] = ()
