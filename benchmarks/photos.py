"""What `add` makes of real photos."""

import random
from collections import Counter

import numpy as np
from harness import GARMENTS, Bench, main
from PIL import Image

from modiste.reports.pictures import grid


def categories(bench: Bench) -> None:
    """The category from the photo alone. Mango files hats under accessories."""
    for name, table in (("mango", "catalogue.csv"), ("phone", "labels.csv"), ("textures", "catalogue.csv")):
        truth = {row["id"]: row["category"] for row in bench.rows(f"{name}/{table}")}
        guessed = {
            item.id: str(item.category) for item in bench.library(f"{name}-unlabelled", f"{name}/images").items()
        }
        if name == "mango":
            guessed = {id: "accessory" if category == "hat" else category for id, category in guessed.items()}
        mistakes = Counter(f"{truth[id]} as {guessed[id]}" for id in truth if truth[id] != guessed[id])
        print(f"{name}: {1 - mistakes.total() / len(truth):.1%} of {len(truth)}; mistakes {mistakes.most_common(3)}")


def black(bench: Bench) -> None:
    """How often the first colour of Mango's NEGRO items is named black."""
    labelled = {row["id"] for row in bench.rows("mango/labels.csv") if row["colour"] == "NEGRO"}
    items = [item for item in bench.library("mango").items() if item.id in labelled]
    for name, group in (("garments", [item for item in items if item.category in GARMENTS]), ("all items", items)):
        print(f"{name}: {np.mean([item.colours[0].name == 'black' for item in group]):.1%} of {len(group)}")


def masks(bench: Bench) -> None:
    """A contact sheet of 100 hard masks, to be looked at."""
    labels, chance = bench.rows("mango/labels.csv"), random.Random(0)
    mango, phone = bench.library("mango"), bench.library("phone-unlabelled", "phone/images")
    pale = [row["id"] for row in labels if row["colour"] in ("BLANCO", "OFFWHITE", "CRUDO")]
    strappy = [row["id"] for row in labels if row["type"] in ("Top", "Sandals", "Shoulder bag", "Necklace")]
    chosen = [(mango, id) for id in chance.sample(pale, 40) + chance.sample(strappy, 30)]
    chosen += [(phone, item.id) for item in chance.sample(phone.items(), 30)]
    cells = []
    for library, id in chosen:
        photo = library.picture(id)
        pair = np.hstack(
            [photo, Image.composite(photo, Image.new("RGB", photo.size, "#1e6e96"), library.picture(id, "mask"))]
        )
        cells.append(Image.fromarray(pair).resize((200, 140)))
    grid(cells, across=10, gap=4).save(bench.work / "masks.png")
    print(f"Open {bench.work / 'masks.png'}.")


if __name__ == "__main__":
    main(__doc__, categories, black, masks)
