"""The cells of a table, from whichever kind of file its content shows it to be."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from modiste.errors import InputError
from modiste.sources.archives import is_archive, open_archive
from modiste.sources.text import check_size, opening, read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
MAX_CELLS = 50_000_000
LIST_MARK = "\x1f"
"""Joins the parts of a cell that JSON or XML gave as a list."""

Records = Iterator[tuple[str, list[str]]]
"""Each row's place in its file, and its cells."""


class Grid(Protocol):
    def openings(self) -> list[list[str]]:
        """The rows that could be the header."""

    def records(self, start: int) -> Records:
        """From one of those on."""


def read_grids(path: Path) -> list[Grid]:
    """One for each visible sheet of a workbook, and else just one."""
    if is_archive(path):
        return list(_sheets(path))
    if opening(path).startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is in Excel's old format. Save it as .xlsx or CSV.")
    text = read_text(path)
    if re.match(r"\s*(\[\s*)?\{\s*\"", text):
        return [keyed_grid(_json_records(path, text))]
    return [Delimited(path, text)]


class Delimited:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._lines = path, io.StringIO(text, newline="").readlines()

    def openings(self) -> list[list[str]]:
        return [re.split(f"[{SEPARATORS}]", line) for line in self._lines[:HEADER_WITHIN]]

    def records(self, start: int) -> Records:
        lines = self._lines
        separator = max(SEPARATORS, key=lambda mark: len(next(csv.reader([lines[start].rstrip()], delimiter=mark), [])))
        csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # A product's description may be a whole page.
        # The empty last line exposes a quote that never closes: it is swallowed with the rest of the file.
        reader = csv.reader([*lines[start:], "\n"], delimiter=separator, skipinitialspace=True)
        line = start + 1
        try:
            for cells in reader:
                if cells and start + reader.line_num > len(lines):
                    raise csv.Error("a quotation mark is never closed")
                yield f"{self._path.name}, line {line}", cells
                line = start + reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{self._path}, line {line}: {error}.") from error


class Cells:
    """Rows that are parted already. They are read when first asked for."""

    def __init__(self, rows: Records, openings: int = HEADER_WITHIN) -> None:
        self._source, self._openings = rows, openings

    @cached_property
    def _rows(self) -> list[tuple[str, list[str]]]:
        return list(self._source)

    def openings(self) -> list[list[str]]:
        return [cells for _, cells in self._rows[: self._openings]]

    def records(self, start: int) -> Records:
        return islice(self._rows, start, None)


def keyed_grid(records: list[tuple[str, dict[str, str]]]) -> Grid:
    """Of records that name their own fields, in any letter case."""
    header = list({key.casefold(): key for _, record in reversed(records) for key in record}.values())
    if len(header) * len(records) > MAX_CELLS:
        raise InputError(f"{records[0][0]}: the records have too many different fields to be a table.")
    folded = ((where, {key.casefold(): cell for key, cell in record.items()}) for where, record in records)
    rows = [(where, [record.get(key.casefold(), "") for key in header]) for where, record in folded]
    return Cells(iter([("", header), *rows]), openings=1)


def _json_records(path: Path, text: str) -> list[tuple[str, dict[str, str]]]:
    """Numbers stay as they were written, since ids may be numbers."""
    is_array, records = text.lstrip().startswith("["), []
    for number, line in enumerate([text] if is_array else re.split(r"\r\n?|\n", text), 1):
        try:
            parsed = json.loads(line, parse_int=str, parse_float=lambda n: _number(float(n))) if line.strip() else []
            for place, record in enumerate(parsed if isinstance(parsed, list) else [parsed], 1):
                where = f"{path.name}, {f'record {place}' if is_array else f'line {number}'}"
                records.append((where, {key: _text(value) for key, value in record.items()}))
        except (ValueError, RecursionError, AttributeError) as error:
            raise InputError(f"{path}, line {getattr(error, 'lineno', 1) + number - 1}: not a JSON object.") from error
    return records


def _sheets(path: Path) -> Iterator[Grid]:
    import openpyxl

    check_size(path, sum(member.file_size for member in open_archive(path).filelist))

    def rows(sheet: Any) -> Records:
        sheet.reset_dimensions()  # Some programs state them wrongly.
        cells = 0
        try:
            for number, row in enumerate(sheet.iter_rows(), 1):
                if (cells := cells + len(row) + 1) > MAX_CELLS:
                    raise ValueError(f"it has more than {MAX_CELLS:,} cells")
                if any(cell.value is not None for cell in row):
                    yield f"{path.name}, row {number}", [_shown(cell) for cell in row]
        except Exception as error:  # The reader answers damage with errors of many types.
            raise InputError(f"{path} cannot be read as an .xlsx workbook: {error}.") from error

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except Exception as error:
        raise InputError(f"{path} cannot be read as an .xlsx workbook. Save it as one, or as CSV.") from error
    return (Cells(rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _shown(cell: Any) -> str:
    """An id kept as a number under the format 00000 has its zeros."""
    if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return _text(cell.value)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return _number(value)
        case datetime():
            return value.date().isoformat()
        case list():
            return LIST_MARK.join(map(_text, value))
    return json.dumps(value) if isinstance(value, bool | dict) else str(value)


def _number(value: float) -> str:
    """Never with just three decimals, which could be read as thousands."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.15g}")
