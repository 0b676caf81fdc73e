"""Questions about outfits, from JSON Lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from modiste.errors import InputError
from modiste.sources.json_lines import id_list, parse_record
from modiste.sources.text import read_lines

FILES = ("fill_in_blank.jsonl", "compatibility.jsonl")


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
    """From files with either kind of line, or folders that hold `FILES`."""
    questions = Questions()
    for path in paths:
        for file in [path / name for name in FILES if (path / name).exists()] if path.is_dir() else [path]:
            for number, line in read_lines(file):
                try:
                    _add(questions, line)
                except InputError as error:
                    raise InputError(f"{file}, line {number}: {error}.") from None
    if not questions.blanks and not questions.claims:
        raise InputError(f"There are no questions in {paths[0]}. A folder should hold {' or '.join(FILES)}.")
    return questions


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
