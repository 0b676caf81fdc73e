"""What `add` makes of real photos."""

import random

import numpy as np
from harness import GARMENTS, Bench, main
from PIL import Image

from modiste.reports.pictures import grid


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
    main(__doc__, black, masks)
