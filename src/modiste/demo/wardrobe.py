"""Writing the sample wardrobe as a user would bring it: photos, a catalogue and past outfits."""

import csv
import io
import random
import tomllib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from modiste.demo.tailoring import photograph, photograph_swatch
from modiste.encoders.encoder import cores
from modiste.files import write_atomically
from modiste.language.garments import parse_category
from modiste.progress import Progress, silent
from modiste.records import Category
from modiste.vision.photos import as_file

OUTFITS_PER_CAPSULE = 48
PATTERNED = ("breton", "stripe", "pinstripe", "tartan", "gingham", "houndstooth", "herringbone", "dots")
EXTRAS = {
    Category.OUTERWEAR: 0.55,
    Category.BAG: 0.9,
    Category.HAT: 0.25,
    Category.JEWELLERY: 0.5,
    Category.ACCESSORY: 0.3,
}
"""How often a sample outfit has each."""
DESCRIPTIONS = (
    "{colours} {cloth} {type}, {feel} to the touch.",
    "The colour is {colours}, and the {cloth} looks {feel}.",
    "{feel} {type} in {colours} {cloth}.",
)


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
        return "swatch" if self.capsule is None else _data("cuts")[self.cut]["type"]

    @property
    def category(self) -> Category:
        return parse_category(self.type)

    def photo(self, seed: int = 0) -> bytes:
        if self.capsule is None:
            pixels = photograph_swatch(self.weave, self.dyes, seed)
        else:
            pixels = photograph(_data("cuts")[self.cut]["panels"], self.weave, self.dyes, seed)
        return as_file(pixels, "JPEG", quality=93, subsampling=0)


def designs() -> list[Design]:
    data = _data("wardrobe")
    groups = [*data["capsules"].items(), (None, data["swatches"])]
    entries = [(title, entry.split(), capsule) for capsule, group in groups for title, entry in group.items()]
    return [
        Design(title, cut, weave, tuple(data["dyes"][dye] for dye in dyes), capsule)
        for title, (cut, weave, *dyes), capsule in entries
    ]


def write_wardrobe(folder: Path, progress: Progress = silent) -> None:
    """`photos/`, `catalogue.csv`, `outfits.csv` and `descriptions.csv`. The same every time."""
    wardrobe = designs()
    with ThreadPoolExecutor(cores()) as pool:
        for number, photo in enumerate(pool.map(Design.photo, wardrobe, range(len(wardrobe)))):
            write_atomically(folder / "photos" / f"{wardrobe[number].id}.jpg", photo)
            progress("Weaving and sewing", number + 1, len(wardrobe))
    rows = [(d.id, f"photos/{d.id}.jpg", d.title, d.category, d.type, "synthetic") for d in wardrobe]
    _write_table(folder / "catalogue.csv", ("id", "image", "title", "category", "type", "origin"), rows)
    _write_table(folder / "outfits.csv", ("outfit", "item"), _outfit_rows(wardrobe))
    _write_table(folder / "descriptions.csv", ("item", "description", "describer"), _description_rows(wardrobe))


def _description_rows(wardrobe: Sequence[Design]) -> Iterable[tuple[str, str, str]]:
    """Each design in the words of each template, which stands in for a describer."""
    data = _data("wardrobe")
    dye_names = {code: name for name, code in data["dyes"].items()}
    for design in wardrobe:
        cloth, feel = data["cloths"][design.weave]
        colours = " and ".join(dye_names[dye] for dye in design.dyes[: 2 if design.weave in PATTERNED else 1])
        for number, template in enumerate(DESCRIPTIONS, 1):
            text = template.format(colours=colours, cloth=cloth, feel=feel, type=design.type)
            yield design.id, text.capitalize(), f"template {number}"


def _outfit_rows(wardrobe: Sequence[Design]) -> Iterable[tuple[str, str]]:
    """Outfits with a taste that can be learned: one capsule, and at most one patterned piece."""
    chance = random.Random(0)
    for capsule in _data("wardrobe")["capsules"]:
        made = 0
        while made < OUTFITS_PER_CAPSULE:
            slots = [Category.ONE_PIECE] if chance.random() < 0.25 else [Category.TOP, Category.BOTTOM]
            slots += [Category.SHOES, *(extra for extra, share in EXTRAS.items() if chance.random() < share)]
            pools = ([d for d in wardrobe if d.capsule == capsule and d.category is slot] for slot in slots)
            outfit = [chance.choice(pool) for pool in pools if pool]
            if sum(design.weave in PATTERNED for design in outfit) <= 1:
                made += 1
                yield from ((f"{capsule}-{made}", design.id) for design in outfit)


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    write_atomically(path, text.getvalue().encode())


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
