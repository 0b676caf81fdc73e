"""Looking through a catalogue, and putting it right."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from modiste.records.common import Record
from modiste.records.items import Category, Colour, Item
from modiste.records.outfits import Look, Method


class Order(StrEnum):
    ID = "id"
    NEWEST = "newest"
    """By when the main photo was added."""
    CHEAPEST = "cheapest"
    DEAREST = "dearest"
    DOUBTFUL = "doubtful"
    """Only the items whose category is a guess, the least certain first."""


@dataclass(frozen=True)
class Page(Record):
    total: int
    offset: int
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Overview(Record):
    items: int
    categories: Mapping[Category, int]
    colours: tuple[Colour, ...]
    """The items' first colours, each with its share of them."""
    priced: bool
    """Whether any item has a price."""
    methods: tuple[Method, ...]
    """Those that can score."""


@dataclass(frozen=True)
class Guess(Record):
    category: Category
    type: str
    confidence: float


@dataclass(frozen=True)
class Duplicate(Record):
    """Two items that may be one."""

    items: tuple[str, str]
    likeness: float
    """1 for the very same photo."""


@dataclass(frozen=True)
class Review(Record):
    """The next step of a walk through the catalogue."""

    total: int
    done: int
    """In an approved look, or passed over."""
    passed: int
    item: str | None
    """None when all are done."""
    looks: tuple[Look, ...] = ()
    error: str | None = None
    """Why no look fits the item."""
