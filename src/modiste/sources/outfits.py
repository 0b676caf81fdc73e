"""Outfits from a table with a row per item, or from JSON Lines with a line per outfit."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from modiste.errors import InputError
from modiste.records import Outfit, Skipped
from modiste.sources import values
from modiste.sources.tables import Row, read_table
from modiste.sources.text import read_lines

NAMES = {
    "outfit": ("outfit", "outfit id", "look", "look id", "set", "set id"),
    "item": ("item", "item id", "id", "sku", "product", "product id"),
    "date": ("date",),
    "likes": ("likes",),
}
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
T = TypeVar("T")


class Placed(NamedTuple):
    """An outfit, and where in its file each of its items is named."""

    outfit: Outfit
    places: tuple[str, ...]


def read_outfit_file(path: Path) -> tuple[list[Placed], list[Skipped]]:
    rows, skipped = _json_rows(path) if path.suffix.lower() in JSON_SUFFIXES else _table_rows(path)
    read_date = values.date_reader(row.fields.get("date", "") for row in rows)
    read_likes = values.number_reader((row.fields.get("likes", "") for row in rows), whole=True)
    groups = defaultdict(list)
    for row in rows:
        groups[row.fields["outfit"]].append(row)

    outfits = []
    for name, group in groups.items():
        places = {row.fields["item"]: row.where for row in group}
        date, likes = _agreed(group, "date", read_date), _agreed(group, "likes", read_likes)
        outfit = Outfit(tuple(places), name, date, None if likes is None else int(likes))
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


def _table_rows(path: Path) -> tuple[list[Row], list[Skipped]]:
    table = read_table(path, NAMES, required=["outfit", "item"])
    rows, skipped = [], list(table.skipped)
    for row in table.rows:
        if missing := [field for field in ("outfit", "item") if not row.fields[field]]:
            skipped.append(Skipped(row.where, f"no {missing[0]}"))
        else:
            rows.append(row)
    return rows, skipped


def _json_rows(path: Path) -> tuple[list[Row], list[Skipped]]:
    rows, skipped = [], []
    for number, line in read_lines(path):
        where = f"{path.name}, line {number}"
        try:
            items, fields = _parse(line)
        except InputError as error:
            skipped.append(Skipped(where, str(error)))
            continue
        # With no name, an outfit is known by what it holds, so that its place in the file does not matter.
        name = fields.get("outfit") or " ".join([*sorted(items), fields.get("date", "")]).strip()
        rows += [Row(where, fields | {"outfit": name, "item": item}, {}) for item in items]
    return rows, skipped


def _parse(line: str) -> tuple[tuple[str, ...], dict[str, str]]:
    """A line's items, and its other fields as a table would hold them."""
    try:
        record = json.loads(line, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        raise InputError('not JSON; each line should look like {"items": ["id1", "id2"]}') from None
    fields = {key.casefold(): value for key, value in record.items()} if isinstance(record, dict) else {"items": record}
    items = fields.get("items")
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise InputError('no "items" with a list of ids')
    return tuple(item.strip() for item in items), {
        key: value for key, value in fields.items() if isinstance(value, str)
    }
