"""Colour words in a phrase."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple


class Named(NamedTuple):
    exact: frozenset[str]
    """The palette names that the word means."""
    family: frozenset[str]
    """Those, and the names that a person would still accept."""
    rest: str
    """The phrase without the word."""


def find_colour(phrase: str) -> Named | None:
    """The first colour that a phrase names."""
    words, text = _words(), " ".join(phrase.casefold().replace("-", " ").replace("gray", "grey").split())
    match = re.search(rf"\b({'|'.join(sorted(words, key=len, reverse=True))})\b", text)
    if match is None:
        return None
    exact, family = words[match[1]]
    return Named(exact, family, " ".join((text[: match.start()] + text[match.end() :]).split()))


@cache
def _words() -> dict[str, tuple[frozenset[str], frozenset[str]]]:
    table: dict[str, Any] = tomllib.loads(files(__package__).joinpath("colour_words.toml").read_text(encoding="utf-8"))
    return {
        word: (frozenset([name]), frozenset([name, *entry.get("family", ())]))
        for name, entry in table.items()
        for word in (name, *entry.get("words", ()))
    }
