"""Outfits from a table with a row per item or per outfit, from JSON Lines, or from Polyvore."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from modiste.errors import InputError
from modiste.records import Outfit, Skipped, Verdict
from modiste.sources import values
from modiste.sources.datasets import polyvore
from modiste.sources.json_lines import id_list, parse_record
from modiste.sources.tables import Columns, Row, TableFile, parts_of
from modiste.sources.text import opening, read_lines

NAMES = {
    "outfit": ("outfit", "outfit id", "look", "look id", "set", "set id"),
    "item": ("item", "item id", "id", "sku", "product", "product id", "handle"),
    "items": ("items", "item ids", "ids", "skus", "pieces", "products"),
    "date": ("date",),
    "likes": ("likes",),
    "verdict": ("verdict",),
}
SLOTS = (
    *(
        "top",
        "bottom",
        "one piece",
        "dress",
        "outerwear",
        "jacket",
        "coat",
        "shoes",
        "bag",
        "hat",
        "jewellery",
        "jewelry",
    ),
    *("accessory", "accessories", "belt", "scarf"),
)
PIECES = {name: (name,) for name in SLOTS} | {
    f"item {n}": tuple(f"{word} {n}" for word in ("item", "sku", "piece", "product", "id")) for n in range(1, 31)
}
"""The columns of a table with a row per outfit."""
T = TypeVar("T")


class Placed(NamedTuple):
    """An outfit, and where in its file each of its items is named."""

    outfit: Outfit
    places: tuple[str, ...]


def read_outfit_file(path: Path, columns: Columns | None = None) -> tuple[list[Placed], list[Skipped]]:
    if polyvore.is_polyvore(path):
        looks = polyvore.read_outfits(path)
        return [Placed(look, (f"{path.name}, set {look.name}",) * len(look.items)) for look in looks], []
    rows, skipped = _json_rows(path) if not columns and _has_lists(path) else _table_rows(path, columns)
    read_date = values.date_reader(row.fields.get("date", "") for row in rows)
    read_likes = values.count_reader(row.fields.get("likes", "") for row in rows)
    groups = defaultdict(list)
    for row in rows:
        groups[row.fields["outfit"]].append(row)

    outfits = []
    for name, group in groups.items():
        places: dict[str, str] = {}
        for row in group:
            if row["item"] in places:
                skipped.append(Skipped(row.where, f"outfit {name!r} has {row['item']!r} twice; it counts once"))
            places.setdefault(row["item"], row.where)
        date, likes = _agreed(group, "date", read_date), _agreed(group, "likes", read_likes)
        outfit = Outfit(tuple(places), name, date, likes, _agreed(group, "verdict", _verdict))
        outfits.append(Placed(outfit, tuple(places.values())))
    return outfits, skipped


def read_item_lists(path: Path) -> list[tuple[str, ...] | InputError]:
    """The `items` of each line, or what is wrong with that line, so that answers stay aligned."""
    lists: list[tuple[str, ...] | InputError] = []
    for number, line in read_lines(path):
        try:
            lists.append(_parse(line)[0])
        except InputError as error:
            lists.append(InputError(f"Line {number}: {error}."))
    return lists


def _agreed(group: list[Row], field: str, read: Callable[[str], T]) -> T | None:
    """The one value that an outfit's rows give for a field. Some of them may leave it blank."""
    found = None
    for row in group:
        if not values.is_blank(cell := row.fields.get(field, "")):
            try:
                value = read(cell)
            except InputError as error:
                raise InputError(f"{row.where}: {error}.") from None
            if found not in (None, value):
                raise InputError(
                    f"{row.where}: outfit {row.fields['outfit']!r} has two values for {field}, {found} and {value}. "
                    "Give each outfit a name of its own."
                )
            found = value
    return found


def _verdict(cell: str) -> Verdict:
    for verdict in Verdict:
        if cell.casefold() in (verdict, verdict.removesuffix("d"), verdict.removesuffix("ed")):
            return verdict
    raise InputError(f"the verdict {cell!r} is neither approved nor rejected")


def _table_rows(path: Path, columns: Columns | None) -> tuple[list[Row], list[Skipped]]:
    """A row for each item of each outfit."""
    file, names = TableFile.open(path, columns), NAMES | PIECES
    pieces = [name for name in PIECES if file.has(names, name)]
    wide = ["items"] if file.has(names, "items") else pieces if len(pieces) > 1 else []
    if file.has(names, "outfit", "item"):
        wide = []
    table = file.table(names, required=wide[:1] or ["outfit", "item"])
    rows, skipped = [], list(table.skipped)
    for row in table.rows:
        if wide:
            items = [id for name in wide for id in parts_of(row[name]) if not values.is_blank(id)]
            items = items[0].split() if len(items) == 1 else items
            rows += _spread(row.where, items, row.fields | {"outfit": row["outfit"] or row["item"]})
            skipped += [Skipped(row.where, "no items")] * (not items)
        elif missing := [field for field in ("outfit", "item") if not row[field]]:
            skipped.append(Skipped(row.where, f"no {missing[0]}"))
        else:
            rows.append(row)
    return rows, skipped


def _has_lists(path: Path) -> bool:
    """Whether this is JSON Lines with a line per outfit, of which a bad one can be passed over."""
    return bool(re.match(rb'\[\s*["\d]|\{.*"items"\s*:\s*\[', opening(path), re.IGNORECASE | re.DOTALL))


def _spread(where: str, items: Sequence[str], fields: dict[str, str]) -> list[Row]:
    # With no name, an outfit is known by what it holds, so that its place in the file does not matter.
    name = fields.get("outfit") or " ".join([*sorted(items), fields.get("date", "")]).strip()
    return [Row(where, fields | {"outfit": name, "item": item}, {}) for item in items]


def _json_rows(path: Path) -> tuple[list[Row], list[Skipped]]:
    rows, skipped = [], []
    for number, line in read_lines(path):
        where = f"{path.name}, line {number}"
        try:
            items, fields = _parse(line)
        except InputError as error:
            skipped.append(Skipped(where, str(error)))
            continue
        rows += _spread(where, items, fields)
    return rows, skipped


def _parse(line: str) -> tuple[tuple[str, ...], dict[str, str]]:
    """A line's items, and its other fields as a table would hold them."""
    fields = parse_record(line)
    return id_list(fields, "items"), {key: value for key, value in fields.items() if isinstance(value, str)}
