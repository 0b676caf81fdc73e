"""Colour words in a phrase."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple


class Named(NamedTuple):
    name: str
    """The palette name that the word means."""
    family: frozenset[str]
    """That, and the names that a person would still accept."""
    rest: str
    """The phrase without the word."""


def find_colour(phrase: str) -> Named | None:
    """The first colour that a phrase names."""
    words, text = _words(), " ".join(phrase.casefold().replace("-", " ").replace("gray", "grey").split())
    match = re.search(rf"\b({'|'.join(sorted(words, key=len, reverse=True))})\b", text)
    if match is None:
        return None
    return Named(*words[match[1]], " ".join((text[: match.start()] + text[match.end() :]).split()))


@cache
def _words() -> dict[str, tuple[str, frozenset[str]]]:
    table: dict[str, Any] = tomllib.loads(files(__package__).joinpath("colour_words.toml").read_text(encoding="utf-8"))
    return {
        word: (name, frozenset([name, *entry.get("family", ())]))
        for name, entry in table.items()
        for word in (name, *entry.get("words", ()))
    }
