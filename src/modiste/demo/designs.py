"""The made-up garments and swatches."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from modiste.demo.tailoring import photograph, photograph_swatch
from modiste.language.garments import parse_category
from modiste.records import Category
from modiste.vision.photos import as_file


@dataclass(frozen=True)
class Design:
    title: str
    cut: str
    weave: str
    dyes: tuple[str, ...]
    capsule: str | None
    """None for a swatch."""

    @property
    def id(self) -> str:
        return self.title.lower().replace(" ", "-")

    @property
    def type(self) -> str:
        return "swatch" if self.capsule is None else data("cuts")[self.cut]["type"]

    @property
    def category(self) -> Category:
        return parse_category(self.type)

    def photo(self, seed: int = 0) -> bytes:
        if self.capsule is None:
            pixels = photograph_swatch(self.weave, self.dyes, seed)
        else:
            pixels = photograph(data("cuts")[self.cut]["panels"], self.weave, self.dyes, seed)
        return as_file(pixels, "JPEG", quality=93, subsampling=0)


def designs() -> list[Design]:
    wardrobe = data("wardrobe")
    groups = [*wardrobe["capsules"].items(), (None, wardrobe["swatches"])]
    entries = [(title, entry.split(), capsule) for capsule, group in groups for title, entry in group.items()]
    return [
        Design(title, cut, weave, tuple(wardrobe["dyes"][dye] for dye in dyes), capsule)
        for title, (cut, weave, *dyes), capsule in entries
    ]


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
