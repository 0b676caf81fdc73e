"""The sample wardrobe's tables: its catalogue, outfits, descriptions, shop and votes. All are made up."""

import csv
import io
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from modiste.demo.designs import Design, data
from modiste.files import write_atomically
from modiste.records import Category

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
SHOP_COLUMNS = (
    *("Handle", "Title", "Type", "Option1 Name", "Option1 Value", "Option2 Name", "Option2 Value", "Variant Price"),
    *("Variant Inventory Tracker", "Variant Inventory Qty", "Variant Inventory Policy", "Variant Image"),
)
SOLD_OUT_EVERY = 17

Row = Sequence[object]


def write_tables(folder: Path, wardrobe: Sequence[Design]) -> None:
    catalogue = [(d.id, f"photos/{d.id}.jpg", d.title, d.category, d.type, "synthetic") for d in wardrobe]
    swatches = [design for design in wardrobe if design.capsule is None]
    described = ("item", "description", "describer")
    tables: dict[str, tuple[Row, Iterable[Row]]] = {
        "catalogue": (("id", "image", "title", "category", "type", "origin"), catalogue),
        "outfits": (("outfit", "item", "date"), _outfits(wardrobe)),
        "descriptions": (described, _descriptions(wardrobe)),
        "swatch-descriptions": (described, _descriptions(swatches)),
        "shopify": (SHOP_COLUMNS, _variants(wardrobe, week=0)),
        "next-week": (SHOP_COLUMNS, _variants(wardrobe, week=1)),
        "votes": (("a", "b", "winner"), _votes()),
    }
    for name, (header, rows) in tables.items():
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows([header, *rows])
        write_atomically(folder / f"{name}.csv", text.getvalue().encode())


def _colours(design: Design) -> str:
    names = {code: name for name, code in data("wardrobe")["dyes"].items()}
    return " and ".join(
        names[dye] for dye in design.dyes[: 2 if design.weave in PATTERNED or design.cut == "pendant" else 1]
    )


def _descriptions(wardrobe: Sequence[Design]) -> Iterator[Row]:
    """Each design in the words of each template, which stands in for a describer."""
    for design in wardrobe:
        cloth, feel = data("wardrobe")["cloths"][design.weave]
        for number, template in enumerate(DESCRIPTIONS, 1):
            text = template.format(colours=_colours(design), cloth=cloth, feel=feel, type=design.type)
            yield design.id, text.capitalize(), f"template {number}"


def _outfits(wardrobe: Sequence[Design]) -> Iterator[Row]:
    """With a taste that can be learned: one capsule, and at most one patterned piece. Later capsules catch on later."""
    chance, capsules = random.Random(0), data("wardrobe")["capsules"]
    for number, capsule in enumerate(capsules, 1):
        made = 0
        while made < OUTFITS_PER_CAPSULE:
            slots = [Category.ONE_PIECE] if chance.random() < 0.25 else [Category.TOP, Category.BOTTOM]
            slots += [Category.SHOES, *(extra for extra, share in EXTRAS.items() if chance.random() < share)]
            pools = ([d for d in wardrobe if d.capsule == capsule and d.category is slot] for slot in slots)
            outfit = [chance.choice(pool) for pool in pools if pool]
            if sum(design.weave in PATTERNED for design in outfit) <= 1:
                made += 1
                year = 2024 + (made / OUTFITS_PER_CAPSULE < number / (len(capsules) + 1))
                yield from ((f"{capsule}-{made}", design.id, year) for design in outfit)


def _variants(wardrobe: Sequence[Design], week: int) -> Iterator[Row]:
    """A Shopify export, in which designs of one cut and cloth are a product's colourways."""
    seen = set[str]()
    garments = sorted((design for design in wardrobe if design.capsule), key=lambda design: (design.weave, design.cut))
    for number, design in enumerate(garments):
        handle, stock = f"{design.weave}-{design.cut}", 4 * bool((number + 5 * week) % SOLD_OUT_EVERY)
        for size in "SML":
            first = handle not in seen
            seen.add(handle)
            product = [text * first for text in (handle.replace("-", " ").capitalize(), design.type, "Colour")]
            price, image = f"{29 + 10 * (len(handle) % 9)}.00", f"https://shop.example/{design.id}.jpg"
            yield (
                handle,
                *product,
                _colours(design).title(),
                "Size" * first,
                size,
                price,
                "shopify",
                stock,
                "deny",
                image,
            )


def _votes() -> Iterator[Row]:
    """Between three methods that do not exist, of which the later are the better."""
    chance = random.Random(0)
    for a, b in [*combinations(("made-up 1", "made-up 2", "made-up 3"), 2)] * 100:
        yield a, b, chance.choice([a, a, "tie", b, b, b, b])
