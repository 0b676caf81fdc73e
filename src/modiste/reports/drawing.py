"""Writing results to the kind of file that its name asks for."""

import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import Image

from modiste.errors import InputError
from modiste.files import write_atomically
from modiste.records import Look, Ranking, Trend, Unscored
from modiste.reports import pages, pictures
from modiste.reports.cards import Cards

PICTURES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
PAGES = (".html", ".htm")
MOST_IN_A_PICTURE = {"looks": 60, "results": 1000}

Drawable = Sequence[Look | Unscored] | Sequence[Ranking] | Sequence[Trend]


def draw(results: Drawable, cards: Cards, path: Path) -> None:
    check_name(path)
    looks = [result for result in results if isinstance(result, Look)]
    rankings = [result for result in results if isinstance(result, Ranking)]
    trends = [result for result in results if isinstance(result, Trend)]
    if not (looks or rankings or trends):
        raise InputError(f"There is nothing to draw in {path}.")
    if path.suffix.lower() in PAGES:
        save(pages.render("results.html", cache(cards), looks=looks, rankings=rankings, trends=trends), path)
        return
    if trends:
        save(pictures.trend_sheet(trends, cache(cards)), path)
        return
    counts = {"looks": len(looks), "results": sum(len(ranking.results) or 1 for ranking in rankings)}
    for name, most in MOST_IN_A_PICTURE.items():
        if counts[name] > most:
            raise InputError(f"A picture holds up to {most} {name}, not {counts[name]}. Write an .html page instead.")
    save(pictures.boards(looks, cache(cards)) if looks else pictures.contact_sheet(rankings, cache(cards)), path)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (*PICTURES, *PAGES):
        raise InputError(f"Cannot tell what to write to {path}. End its name with .png, .jpg or .html.")


def save_picture(image: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise InputError(f"Cannot draw a picture in {path}. End its name with .png or .jpg.")
    save(image, path)


def save(content: bytes | Image.Image, path: Path) -> None:
    if isinstance(content, Image.Image):
        file = io.BytesIO()
        content.save(file, PICTURES[path.suffix.lower()], quality=90, compress_level=3)
        content = file.getvalue()
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
