"""What a source says about its items, before any photo is opened."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from modiste.records import Skipped
from modiste.sources.archives import Member


@dataclass(frozen=True)
class Link:
    url: str

    @property
    def name(self) -> str:
        return unquote(self.url.partition("?")[0].partition("#")[0].rpartition("/")[2])

    def __str__(self) -> str:
        """Without the rest, which may hold a password or a signature."""
        return self.name


PhotoFile = Path | Member | Link


@dataclass(frozen=True)
class Listing:
    id: str
    where: str
    """Its place in the source, for messages."""
    photo: PhotoFile | None
    fields: dict[str, Any] = field(default_factory=dict)
    """Only those that the source speaks of; None where it leaves one blank. `category` is in its own words."""
    hints: tuple[str, ...] = ()
    """Other words that may name its category, best first: a shop's title, or the folders around a photo."""
    no_photo: str | None = None
    """Why a photo that the source names could not be found."""
    further: tuple[PhotoFile, ...] | None = None
    """The item's other photos; None if the source does not speak of them."""


@dataclass(frozen=True)
class Source:
    name: str
    listings: list[Listing]
    skipped: list[Skipped]
    is_shop: bool = False
    """A shop's exports are one source whatever their files are called, and its products may be renamed."""
    complements: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each Shopify handle's complementary products, if the export has that column."""
