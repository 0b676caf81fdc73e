"""Reading a table whose header may lie under a title, and may use the trade's other names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from modiste.errors import InputError
from modiste.records import Skipped
from modiste.sources.grids import LIST_MARK, Grid, read_grids

Names = Mapping[str, Sequence[str]]
"""For each field, the headings that it may have, best first."""
Columns = Mapping[str, str]
"""The user's own heading for a field."""


@dataclass(frozen=True)
class Row:
    where: str
    fields: dict[str, str]
    others: dict[str, str]
    """The cells that are no field's, by their headings."""

    def __getitem__(self, field: str) -> str:
        """'' for a field with no column."""
        return self.fields.get(field, "")


@dataclass(frozen=True)
class Table:
    fields: frozenset[str]
    """Those that have a column."""
    rows: list[Row]
    skipped: list[Skipped]


@dataclass(frozen=True)
class TableFile:
    """Read once, and then asked what kind of table it is."""

    path: Path
    grids: list[Grid]
    columns: Columns

    @classmethod
    def open(cls, path: Path, columns: Columns | None = None) -> Self:
        return cls(path, read_grids(path), {plain(field): heading for field, heading in (columns or {}).items()})

    def has(self, names: Names, *required: str) -> bool:
        return any(set(required) <= found.keys() for _, _, found in self._headers(names))

    def table(self, names: Names, required: Sequence[str]) -> Table:
        """Under the first row that names the most fields."""
        if unknown := self.columns.keys() - set(map(plain, names)):
            raise InputError(f"--column cannot set {min(unknown)!r} in this table. Choose from {', '.join(names)}.")
        required = [*required, *(field for field in names if plain(field) in self.columns)]
        headers = self._headers(names)
        if not (complete := [header for header in headers if set(required) <= header[2].keys()]):
            closest = max((found for _, _, found in headers), key=len, default={})
            missing = [field for field in dict.fromkeys(required) if field not in closest]
            wanted = " or for ".join(f"{field} (headed {', '.join(self._own(names)[field][:4])})" for field in missing)
            raise InputError(f"{self.path} has no column for {wanted}. Name one with --column {missing[0]}=HEADING.")
        grid, start, _ = max(complete, key=lambda header: len(header[2]))
        records = ((where, list(map(tidy, cells))) for where, cells in grid.records(start))
        header = next(records)[1]
        fields = _match(header, self._own(names))
        if not set(required) <= fields.keys():
            raise InputError(f"The header of {self.path} has more than one kind of separator.")
        uses = Counter(map(plain, header))
        if repeated := [header[index] for index in fields.values() if uses[plain(header[index])] > 1]:
            raise InputError(
                f"{self.path} has more than one column named {plain(repeated[0])!r}. Rename or delete one."
            )
        others: dict[str, int] = {}
        for index, name in enumerate(header):
            if name and index not in fields.values():
                others[f"{name} ({index + 1})" if name in others else name] = index

        rows, skipped = [], []
        for where, cells in records:
            if any(cells[len(header) :]):
                skipped.append(
                    Skipped(where, "more cells than the header has; put quotes round any that holds the separator")
                )
            elif any(cells) and cells != header:
                cells += [""] * (len(header) - len(cells))
                own, rest = ({name: cells[index] for name, index in places.items()} for places in (fields, others))
                rows.append(Row(where, own, rest))
        for field in fields:
            _drop_points(rows, field)
        return Table(frozenset(fields), rows, skipped)

    def _own(self, names: Names) -> Names:
        """The user's headings choose first."""
        chosen = {field: (self.columns[plain(field)],) for field in names if plain(field) in self.columns}
        return chosen | {field: headings for field, headings in names.items() if field not in chosen}

    def _headers(self, names: Names) -> list[tuple[Grid, int, dict[str, int]]]:
        own = self._own(names)
        return [(grid, start, _match(row, own)) for grid in self.grids for start, row in enumerate(grid.openings())]


def parts_of(cell: str, marks: str = ",;|") -> list[str]:
    """A cell that holds a list."""
    parts = cell.split(LIST_MARK) if LIST_MARK in cell else re.split(f"[{marks}\n]", cell)
    return [part.strip() for part in parts if part.strip()]


def plain(heading: str) -> str:
    """In one spelling, without the `g:` of a Google feed."""
    text = unicodedata.normalize("NFKC", heading).casefold().replace("color", "colour")
    return re.sub(r"^\W*g:|[\W_]", "", text)


def folded(name: str) -> str:
    """In one letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _drop_points(rows: list[Row], field: str) -> None:
    """A column of whole numbers that has been through a data frame reads 12.0, which is not the id 12."""
    if all(re.fullmatch(r"(-?\d+\.0)?", row[field]) for row in rows):
        for row in rows:
            row.fields[field] = row[field].removesuffix(".0")


def tidy(cell: str) -> str:
    """Without the apostrophe by which an export keeps a cell from being taken for a formula."""
    text = unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").replace("\0", "").strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _match(header: Sequence[str], names: Names) -> dict[str, int]:
    places = {plain(heading): index for index, heading in enumerate(header)}
    columns: dict[str, int] = {}
    for field, headings in names.items():
        free = [places[h] for h in map(plain, headings) if h in places and places[h] not in columns.values()]
        if free:
            columns[field] = free[0]
    return columns
