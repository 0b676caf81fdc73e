"""Maryland Polyvore (Han et al. 2017) and Polyvore Outfits (Vasileva et al. 2018).

A Maryland item is `SET_INDEX`, as its questions name it. Polyvore Outfits has item ids of its own.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from modiste.errors import InputError, PhotoError
from modiste.records import Outfit
from modiste.sources.folders import PhotoFinder
from modiste.sources.listings import Listing, Source
from modiste.sources.text import opening, read_lines, read_text

METADATA = "polyvore_item_metadata.json"
SPLITS = ("train", "valid", "test")
CRAWLED = date(2017, 2, 28)
NUMBERS = {"one": 1, "two": 2, "three": 3, "yesterday": 1}
CATEGORIES = {"all-body": "one-piece"}


def is_polyvore(path: Path) -> bool:
    """Whether a file holds its outfits, metadata or fill-in-the-blank questions."""
    return bool(
        re.match(
            rb'\[\s*\{.*"(categoryid|item_id"\s*:[^}]*"index|answers)"|\{\s*"\d+"\s*:\s*\{', opening(path), re.DOTALL
        )
    )


def item_files(folder: Path) -> list[Path]:
    """Those of a data set's folder that list its items."""
    return [path for path in (*sorted(folder.glob("*_no_dup.json")), folder / METADATA) if is_polyvore(path)]


def split_files(folder: Path) -> list[Path]:
    return [path for name in SPLITS for end in ("", "_no_dup") if is_polyvore(path := folder / f"{name}{end}.json")]


def read_items(paths: list[Path], images: Path | None) -> Source:
    root = (
        paths[0].parent
        if (paths[0].parent / "images").is_dir() or item_files(paths[0].parent)
        else paths[0].parent.parent
    )
    finder, listings = PhotoFinder(root, images), dict[str, Listing]()
    for path in paths:
        with _understood(path):
            for id, name, fields, hints in _items(path, root):
                try:
                    photo, no_photo = finder.find(name if images else f"images/{name}", id), None
                except PhotoError as error:
                    photo, no_photo = None, str(error)
                listings[id] = Listing(id, f"{path.name}, item {id}", photo, fields, hints, no_photo)
    return Source("Polyvore", list(listings.values()), [])


def read_outfits(path: Path) -> list[Outfit]:
    with _understood(path):
        return [
            Outfit(
                tuple(_id(look, item) for item in look["items"]),
                str(look["set_id"]),
                _date(look.get("date")),
                look.get("likes"),
            )
            for look in _load(path)
        ]


def read_blanks(path: Path) -> Iterator[tuple[list[str], list[str], str]]:
    """The given items, the choices and the answer, which is of the question's own set."""
    ids = _ids_beside(path)
    with _understood(path):
        for entry in _load(path):
            own = entry["question"][0].partition("_")[0]
            right = [name for name in entry["answers"] if name.partition("_")[0] == own]
            answer = next((name for name in right if name == f"{own}_{entry.get('blank_position')}"), right[0])
            given, choices = ([ids.get(name, name) for name in entry[key]] for key in ("question", "answers"))
            yield given, choices, ids.get(answer, answer)


def read_claims(path: Path, lines: list[str]) -> Iterator[tuple[list[str], bool]]:
    ids = _ids_beside(path)
    return (([ids.get(name, name) for name in line.split()[1:]], line[0] == "1") for line in lines)


def is_claim(line: str) -> bool:
    return bool(re.fullmatch(r"[01](\s+\d+_\d+)+", line))


def _items(path: Path, root: Path) -> Iterator[tuple[str, str, dict[str, Any], tuple[str, ...]]]:
    """Each item's id, photo, fields and hints."""
    data, names = _load(path), root / "category_id.txt"
    if isinstance(data, list) and "item_id" not in data[0]["items"][0]:
        kinds = dict(line.split(None, 1) for _, line in read_lines(names)) if names.exists() else {}
        for look, item in ((own, item) for own in data for item in own["items"]):
            fields = {
                "title": item["name"] or None,
                "type": kinds.get(str(item["categoryid"])),
                "price": float(item["price"]) if item["price"] >= 0 else None,
                "product": item["image"].partition("tid=")[2] or None,
                "columns": {"likes": str(item["likes"])},
            }
            yield _id(look, item), f"{look['set_id']}/{item['index']}.jpg", fields, (item["name"],)
        return
    known = data if isinstance(data, dict) else _load(root / METADATA) if (root / METADATA).exists() else {}
    for id in data if isinstance(data, dict) else (str(item["item_id"]) for look in data for item in look["items"]):
        entry = known.get(id, {})
        kind = entry.get("semantic_category")
        title = entry.get("title", "").replace("Untitled", "") or entry.get("url_name")
        fields = {
            "category": CATEGORIES.get(kind, kind),
            "type": (entry.get("catgeories") or [None])[-1],
            "title": title,
        }
        yield id, f"{id}.jpg", fields if entry else {}, ()


def _id(look: dict[str, Any], item: dict[str, Any]) -> str:
    return str(item.get("item_id") or f"{look['set_id']}_{item['index']}")


def _ids_beside(questions: Path) -> dict[str, str]:
    """Polyvore Outfits' questions name `SET_INDEX`, which the outfits of their split resolve."""
    ids: dict[str, str] = {}
    for path in (path for path in split_files(questions.parent) if path.stem in SPLITS):
        with _understood(path):
            ids |= {
                f"{look['set_id']}_{item['index']}": _id(look, item) for look in _load(path) for item in look["items"]
            }
    return ids


def _date(age: str | None) -> str | None:
    """An age at the crawl, such as "Two days" or "4 months", as a date no more precise than it is."""
    if not (words := (age or "").casefold().split()):
        return None
    count, unit = int(words[0]) if words[0].isdigit() else NUMBERS.get(words[0], 0), words[-1]
    if unit.startswith("year"):
        return str(CRAWLED.year - count)
    days = count * (30.44 if unit.startswith("month") else 7 if unit.startswith("week") else "day" in unit)
    return (CRAWLED - timedelta(days + 10 * unit.startswith("month"))).isoformat()[:7]


def _load(path: Path) -> Any:
    return json.loads(read_text(path))


@contextmanager
def _understood(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise InputError(f"{path} is not the Polyvore file that this needs, or is damaged ({error!r}).") from error
