"""The demo: draw the wardrobe, add it, learn, compose, search, and write the page."""

from functools import cache
from pathlib import Path

from modiste.demo.designs import designs
from modiste.demo.wardrobe import write_wardrobe
from modiste.errors import InputError
from modiste.library import Library, StrPath
from modiste.progress import Progress, silent
from modiste.reports import pages
from modiste.reports.drawing import save

MARK = "SYNTHETIC.txt"
NOTICE = "Everything in this folder was drawn by `modiste demo`. None of the garments or outfits is real.\n"
PINNED = "camel-coat"
SWAPS = (
    ("ivory-cable-sweater", "chocolate-corduroy-trousers", "tan-boots", "tan-handbag"),
    ("ivory-cable-sweater", "chocolate-corduroy-trousers", "gold-heels", "tan-handbag"),
    ("rose-gingham-camisole", "chocolate-corduroy-trousers", "gold-heels", "tan-handbag"),
)
QUERIES = ("tartan", "a chunky cable knit", "a shiny green evening dress", "a skirt without any pattern, not black")
DRAPED = "red-tartan"


def run_demo(
    out: StrPath = "modiste-demo",
    *,
    library: StrPath | None = None,
    model: str | None = None,
    progress: Progress = silent,
) -> Path:
    """Fill `out` with the wardrobe, a library of it and a lookbook, and return the lookbook's path."""
    folder = Path(out).expanduser()
    sample = Library(library or folder / "library", model)
    _check_free(folder, "wardrobe", "lookbook.html")
    _check_free(sample.path, "library.sqlite")
    save(NOTICE.encode(), sample.path / MARK)
    save(NOTICE.encode(), folder / MARK)
    write_wardrobe(folder / "wardrobe", progress)

    sample.add(folder / "wardrobe" / "catalogue.csv", replace=True, progress=progress)
    ids = [design.id for design in designs()]
    sample.remove(ids, undo=True)  # In case some were removed while trying the commands out.
    learned = sample.learn(folder / "wardrobe" / "outfits.csv", progress=progress)
    page = pages.render(
        "lookbook.html",
        cache(sample.card),
        items=sample.items(ids),
        outfits=learned.outfits,
        looks=sample.compose(count=6),
        pinned=PINNED,
        around=sample.compose(PINNED),
        swaps=[sample.score(look) for look in SWAPS],
        rankings=sample.search_many(QUERIES, top=8),
        captions=sample.describe(category="fabric"),
        drapes=sample.drape(DRAPED, light="interior", size=360),
    )
    save(page, folder / "lookbook.html")
    return folder / "lookbook.html"


def _check_free(folder: Path, *names: str) -> None:
    """Made-up garments must never mix with a user's own."""
    for name in names:
        if (folder / name).exists() and not (folder / MARK).exists():
            raise InputError(f"{folder / name} is not from the demo, and would be changed. Choose another folder.")
