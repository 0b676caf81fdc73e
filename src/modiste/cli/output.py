"""Results go to standard output; progress and notes go to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence

import typer

from modiste.records import Drape, Record, Skipped

MOST_LISTED = 200
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    return _CONTROLS.sub(" ", text)


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(records: Iterable[Record]) -> None:
    for record in records:
        print(json.dumps(record.as_dict() if isinstance(record, Drape) else record, default=vars))


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """In columns, of which those that are empty below the first row are left out. Nothing is cut short."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:] or column)]
    widths = [min(48, max(map(len, column))) for column in columns]
    for row in zip(*columns, strict=True):
        print(indent + plain("  ".join(map(str.ljust, row, widths))).rstrip())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def finish(skipped: Sequence[Skipped]) -> None:
    """List what was left out, and say so in the exit status."""
    for entry in skipped[:MOST_LISTED]:
        note(f"Skipped {entry.where}: {entry.reason}")
    if len(skipped) > MOST_LISTED:
        note(f"Skipped {len(skipped) - MOST_LISTED:,} more. --json lists them all.")
    if skipped:
        raise typer.Exit(1)
