"""Questions about outfits, from JSON Lines or as Polyvore publishes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from modiste.errors import InputError
from modiste.sources.datasets import polyvore
from modiste.sources.json_lines import id_list, parse_record
from modiste.sources.text import opening, read_lines

FILES = (
    ("fill_in_blank.jsonl", "compatibility.jsonl"),
    ("fill_in_blank_test.json", "compatibility_test.txt", "fashion_compatibility_prediction.txt"),
    ("fill_in_blank_valid.json", "compatibility_valid.txt"),
)
"""A folder's questions are the first of these sets that it has."""


@dataclass(frozen=True)
class Blank:
    """Which of the choices completes the given items?"""

    task: str
    given: tuple[str, ...]
    choices: tuple[str, ...]
    answer: str


@dataclass(frozen=True)
class Claim:
    """Did someone put these items together?"""

    items: tuple[str, ...]
    real: bool


@dataclass(frozen=True)
class Questions:
    blanks: list[Blank] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)


def read_questions(paths: Sequence[Path]) -> Questions:
    """From files with either kind of line, Polyvore's own files, or folders that hold them."""
    questions = Questions()
    for file in (file for path in paths for file in (_files_in(path) if path.is_dir() else [path])):
        if polyvore.is_polyvore(file):
            questions.blanks.extend(Blank("blank", tuple(g), tuple(c), a) for g, c, a in polyvore.read_blanks(file))
            continue
        lines = read_lines(file)
        if lines and all(polyvore.is_claim(line) for _, line in lines):
            claims = polyvore.read_claims(file, [line for _, line in lines])
            questions.claims.extend(Claim(tuple(items), real) for items, real in claims)
            continue
        for number, line in lines:
            try:
                _add(questions, line)
            except InputError as error:
                raise InputError(f"{file}, line {number}: {error}.") from None
    if not questions.blanks and not questions.claims:
        raise InputError(f"There are no questions in {paths[0]}. A folder should hold {' or '.join(FILES[0])}.")
    return questions


def are_questions(path: Path) -> bool:
    """Rather than a table of descriptions."""
    return bool(
        re.match(
            rb'[01]\s+\d+_\d|[{[].*"(choices|items|answers|question|given)"|$', opening(path), re.DOTALL | re.IGNORECASE
        )
    )


def _files_in(folder: Path) -> list[Path]:
    present = ([folder / name for name in names if (folder / name).exists()] for names in FILES)
    return next(filter(None, present), [])


def _add(questions: Questions, line: str) -> None:
    record = parse_record(line)
    if "choices" in record:
        blank = Blank(
            str(record.get("task", "blank")),
            id_list(record, "given"),
            id_list(record, "choices"),
            record.get("answer", ""),
        )
        if blank.answer not in blank.choices or not blank.given:
            raise InputError('it needs some "given" items, and an "answer" that is one of its "choices"')
        questions.blanks.append(blank)
    elif record.get("label") in ("0", "1", True, False) and len(items := id_list(record, "items")) > 1:
        questions.claims.append(Claim(items, record["label"] in ("1", True)))
    else:
        raise InputError('it needs "given", "choices" and "answer", or two or more "items" and a "label" of 1 or 0')
