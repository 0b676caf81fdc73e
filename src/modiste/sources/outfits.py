"""Outfits from a table with a row per item, or from JSON Lines with a line per outfit."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from modiste.errors import InputError
from modiste.records import Outfit, Skipped, Verdict
from modiste.sources import values
from modiste.sources.json_lines import id_list, parse_record
from modiste.sources.tables import Row, read_table
from modiste.sources.text import read_lines

NAMES = {
    "outfit": ("outfit", "outfit id", "look", "look id", "set", "set id"),
    "item": ("item", "item id", "id", "sku", "product", "product id"),
    "date": ("date",),
    "likes": ("likes",),
    "verdict": ("verdict",),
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
        outfit = Outfit(
            tuple(places), name, date, None if likes is None else int(likes), _agreed(group, "verdict", _verdict)
        )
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
    fields = parse_record(line)
    return id_list(fields, "items"), {key: value for key, value in fields.items() if isinstance(value, str)}
