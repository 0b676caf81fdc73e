"""Outfits from garment photos, with every score explained, and search in plain words."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from modiste.errors import ModisteError
from modiste.records import Caption, Category, Colour, Description, Item, Look, Outfit, Ranking

if TYPE_CHECKING:
    from modiste.library import Library, lexicon, scale
    from modiste.web.serving import serve

# Read as NumPy loads. Its idle threads otherwise spin for 20 ms after each product, against the text tower's.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")

__all__ = [
    "Caption",
    "Category",
    "Colour",
    "Description",
    "Item",
    "Library",
    "Look",
    "ModisteError",
    "Outfit",
    "Ranking",
    "lexicon",
    "scale",
    "serve",
]


def __getattr__(name: str) -> Any:
    """On first use, so that `modiste --help` does not wait for NumPy."""
    if name in ("Library", "lexicon", "scale", "serve"):
        return getattr(import_module("modiste.web.serving" if name == "serve" else "modiste.library"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
