"""The results of a pairwise study: a table of votes, or a percentage matrix."""

import math
import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats
from modiste.errors import InputError
from modiste.records import TIE, Preference, Skipped
from modiste.sources.grids import Grid
from modiste.sources.tables import Columns, Row, TableFile, folded, tidy
from modiste.sources.values import read_fraction

NAMES = {
    "a": ("a", "method a", "left", "first", "method 1"),
    "b": ("b", "method b", "right", "second", "method 2"),
    "winner": ("winner", "preferred", "chosen", "choice", "vote"),
    "observation": ("observation",),
}
TIES = (TIE, "tied", "draw", "equal", "same", "both", "=")
SLACK = 0.011
"""Two halves of a pair, rounded to whole percentages, may miss 100% by this much."""

_SUMMARY = re.compile(r"\b(total|sum|mean|average|score|rank)s?\b|^n$")


class Matrix(NamedTuple):
    methods: list[str]
    shares: Floats
    """How often the column's method was preferred to the row's; NaN where they were not compared."""


def read_comparisons(path: Path, columns: Columns | None = None) -> Matrix | tuple[list[Preference], list[Skipped]]:
    file = TableFile.open(path, columns)
    if not columns and not file.has(NAMES, "winner"):
        for grid in file.grids:
            for start in range(len(grid.openings())):
                if matrix := _matrix(path, grid, start):
                    return matrix
        raise InputError(
            f"{path} has no column for the winner (headed winner, beside a and b), and is not a matrix with the same "
            "methods across its top and down its side. Name the column with --column winner=HEADING."
        )
    table, votes, spellings = file.table(NAMES, required=["a", "b", "winner"]), [], dict[str, str]()
    skipped = list(table.skipped)
    for row in table.rows:
        spellings |= {folded(row[side]): row[side] for side in "ab" if folded(row[side]) not in spellings}
    for row in table.rows:
        try:
            votes.append(_vote(row, spellings))
        except InputError as error:
            skipped.append(Skipped(row.where, str(error)))
    if not votes:
        raise InputError(f"{path} holds no votes." + "".join(f" {s.where}: {s.reason}." for s in skipped[:1]))
    return votes, skipped


def _vote(row: Row, spellings: dict[str, str]) -> Preference:
    a, b, winner = (folded(row[field]) for field in ("a", "b", "winner"))
    if not a or not b or a == b or TIE in (a, b):
        raise InputError(f"a vote is between two different methods, neither of them named {TIE!r}")
    sides = {
        word: own for own, words in ((a, ("a", "left")), (b, ("b", "right"))) for word in words if word not in spellings
    }
    if (winner := sides.get(winner, winner)) not in (a, b, *TIES):
        raise InputError(f"the winner {row['winner']!r} is not {row['a']}, {row['b']} or {TIE}")
    return Preference(
        spellings[a], spellings[b], spellings[winner] if winner in (a, b) else TIE, row["observation"] or None
    )


def _matrix(path: Path, grid: Grid, start: int) -> Matrix | None:
    """Under this row, if it names methods that one column names too, and there are numbers where they meet."""
    records = ((where, list(map(tidy, cells))) for where, cells in grid.records(start))
    header = next(records)[1]
    headed = {folded(name): index for index, name in enumerate(header) if name}
    if len(headed) < 2:
        return None
    rows = [(where, cells + [""] * (len(header) + 1)) for where, cells in records if any(cells)]
    side = max(range(len(header)), key=lambda index: sum(folded(cells[index]) in headed for _, cells in rows))
    named = [(where, cells) for where, cells in rows if folded(cells[side]) in headed]
    places = sorted(headed[folded(cells[side])] for _, cells in named)
    shift = side in places  # A header with no corner cell, as R writes it.
    if not 2 <= len(places) == len(set(places)) or not any(_has_numbers(cells, places, shift) for _, cells in named):
        return None
    strays = [(where, cells[side]) for where, cells in rows if _has_numbers(cells, places, shift)]
    strays += [
        (str(path), name) for index, name in enumerate(header) if any(_has_numbers(c, [index], shift) for _, c in named)
    ]
    for where, name in strays:
        if name and headed.get(folded(name)) not in places and not _SUMMARY.search(folded(name)):
            raise InputError(f"{where}: {name!r} is not both across the top of the matrix and down its side.")
    methods, shares = [header[index] for index in places], np.full((len(places), len(places)), np.nan)
    for where, cells in named:
        row = places.index(headed[folded(cells[side])])
        for column, index in enumerate(places):
            try:
                shares[row, column] = math.nan if row == column else read_fraction(cells[index + shift])
            except InputError as error:
                raise InputError(f"{where}: {error}.") from None
    return Matrix(methods, _completed(path, methods, shares))


def _has_numbers(cells: list[str], places: list[int], shift: bool) -> bool:
    return any(re.fullmatch(r"[\d.,]*\d[\d.,]*\s*%?", folded(cells[index + shift])) for index in places)


def _completed(path: Path, methods: list[str], shares: Floats) -> Floats:
    """From shares or percentages, in one triangle or both."""
    shares = shares / (100 if (shares > 1).any() else 1)
    for a, b in combinations(range(len(methods)), 2):
        pair = shares[[a, b], [b, a]]
        if (pair < 0).any() or (pair > 1).any() or abs(pair.sum() - 1) > SLACK:
            raise InputError(
                f"In {path}, the cells for {methods[a]} and {methods[b]} must be shares that add up to 1, or "
                "percentages that add up to 100."
            )
    mirrored = 1 - shares.T
    return np.where(np.isnan(shares), mirrored, np.where(np.isnan(mirrored), shares, (shares + mirrored) / 2))
