"""Rows as CSV, xlsx or JSON Lines, in which text stays text."""

import csv
import io
import json
from collections.abc import Mapping, Sequence

from modiste.errors import InputError

Rows = Sequence[Mapping[str, object]]
TABLES = (".csv", ".tsv", ".xlsx", ".jsonl")
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
MOST_IN_A_SHEET = 1_048_575


def as_csv(header: Sequence[str], rows: Rows, separator: str = ",") -> bytes:
    """With the mark by which Excel knows UTF-8, and an apostrophe before text that it would take for a formula."""
    file = io.StringIO()
    lines = [header, *([row.get(name) for name in header] for row in rows)]
    csv.writer(file, delimiter=separator).writerows(
        [f"'{cell}" if looks_like_a_formula(cell) else cell for cell in line] for line in lines
    )
    return file.getvalue().encode("utf-8-sig", errors="replace")


def as_xlsx(header: Sequence[str], rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(rows) > MOST_IN_A_SHEET:
        raise InputError(f"A sheet holds {MOST_IN_A_SHEET:,} rows, and these are {len(rows):,}. Export them as CSV.")
    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Modiste")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value.encode(errors="replace").decode()))
        text.data_type = "s"
        return text

    for line in [header, *([row.get(name) for name in header] for row in rows)]:
        sheet.append(list(map(cell, line)))
    book.save(file)
    return file.getvalue()


def as_table(suffix: str, rows: Rows, header: Sequence[str]) -> bytes:
    """In the format that the end of a file's name asks for."""
    if suffix.lower() not in TABLES:
        raise InputError(f"End the name of a table with {', '.join(TABLES)}.")
    match suffix.lower():
        case ".xlsx":
            return as_xlsx(header, rows)
        case ".jsonl":
            return "".join(json.dumps({name: row.get(name) for name in header}) + "\n" for row in rows).encode()
    return as_csv(header, rows, "\t" if suffix.lower() == ".tsv" else ",")


def looks_like_a_formula(cell: object) -> bool:
    return isinstance(cell, str) and (cell.startswith(FORMULA_SIGNS) or cell.lstrip().startswith(FORMULA_SIGNS))
