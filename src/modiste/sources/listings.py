"""What a source says about its items, before any photo is opened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from modiste.records import Skipped


@dataclass(frozen=True)
class Listing:
    id: str
    where: str
    """Its place in the source, for messages."""
    photo: Path | None
    fields: dict[str, Any] = field(default_factory=dict)
    """Only those that the source speaks of; None where it leaves one blank. `category` is in its own words."""
    folders: tuple[str, ...] = ()
    """The names of the folders around the photo, nearest first."""
    no_photo: str | None = None
    """Why a photo that the source names could not be found."""
    further: tuple[Path, ...] | None = None
    """The item's other photos; None if the source does not speak of them."""


@dataclass(frozen=True)
class Source:
    name: str
    listings: list[Listing]
    skipped: list[Skipped]
