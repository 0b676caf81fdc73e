"""Outfits from garment photos, with every score explained, and search in plain words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from modiste.errors import ModisteError
from modiste.records import Category, Colour, Item, Look, Outfit, Ranking

if TYPE_CHECKING:
    from modiste.library import Library

__all__ = ["Category", "Colour", "Item", "Library", "Look", "ModisteError", "Outfit", "Ranking"]


def __getattr__(name: str) -> Any:
    if name == "Library":  # On first use, so that `modiste --help` does not wait for NumPy.
        return import_module("modiste.library").Library
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
