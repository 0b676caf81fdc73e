"""Reading a delimited table whose header may lie under a title, and may use the trade's other names."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from modiste.errors import InputError
from modiste.records import Skipped
from modiste.sources.text import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
"""Lines."""

Names = Mapping[str, Sequence[str]]
"""For each field, the headings that it may have, best first."""


@dataclass(frozen=True)
class Row:
    where: str
    fields: dict[str, str]
    others: dict[str, str]
    """The cells that are no field's, by their headings."""


@dataclass(frozen=True)
class Table:
    fields: frozenset[str]
    """Those that have a column."""
    rows: list[Row]
    skipped: list[Skipped]


def read_table(path: Path, names: Names, required: Sequence[str]) -> Table:
    lines = io.StringIO(read_text(path), newline="").readlines()
    start, separator = _find_header(path, lines, names, required)
    records = _records(path, lines, start, separator)
    header = next(records)[1]
    columns = _match(header, names)
    if repeated := [name for name, count in Counter(map(_plain, header)).items() if name and count > 1]:
        raise InputError(f"{path} has more than one column named {repeated[0]!r}. Rename or delete one.")
    others = {name: index for index, name in enumerate(header) if name and index not in columns.values()}

    rows, skipped = [], []
    for line, cells in records:
        where = f"{path.name}, line {line}"
        if any(cells[len(header) :]):
            skipped.append(
                Skipped(where, f"more cells than the header has; put quotes round any that holds {separator!r}")
            )
        elif any(cells) and cells != header:
            cells += [""] * (len(header) - len(cells))
            fields = {field: cells[index] for field, index in columns.items()}
            rows.append(Row(where, fields, {name: cells[index] for name, index in others.items()}))
    return Table(frozenset(columns), rows, skipped)


def _find_header(path: Path, lines: list[str], names: Names, required: Sequence[str]) -> tuple[int, str]:
    """The first line that names the most fields, and the separator in it."""
    found = [_match(re.split(f"[{SEPARATORS}]", line), names) for line in islice(lines, HEADER_WITHIN)]
    complete = [number for number, columns in enumerate(found) if all(field in columns for field in required)]
    if not complete:
        closest = max(found, key=len, default={})
        wanted = [f"{field} (headed {', '.join(names[field][:4])})" for field in required if field not in closest]
        raise InputError(f"{path} has no column for {' or for '.join(wanted)}.")
    start = max(complete, key=lambda number: len(found[number]))
    if not set(lines[start]) & set(SEPARATORS):
        return start, ","
    return start, csv.Sniffer().sniff(lines[start], SEPARATORS).delimiter


def _records(path: Path, lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and trimmed cells."""
    # The empty last line exposes a quote that never closes: it is swallowed with the rest of the file.
    reader = csv.reader([*lines[start:], "\n"], delimiter=separator, skipinitialspace=True)
    line, cells = start + 1, list[str]()
    try:
        for cells in reader:
            if cells and start + reader.line_num > len(lines):
                raise csv.Error("a quotation mark is never closed")
            yield line, [_tidy(cell) for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}.") from error


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").replace("\0", "").strip()


def _match(header: Sequence[str], names: Names) -> dict[str, int]:
    places = {_plain(heading): index for index, heading in enumerate(header)}
    columns: dict[str, int] = {}
    for field, headings in names.items():
        free = [places[h] for h in map(_plain, headings) if h in places and places[h] not in columns.values()]
        if free:
            columns[field] = free[0]
    return columns


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
