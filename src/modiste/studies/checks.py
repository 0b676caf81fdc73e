"""The automatic checks on a description (Deschaintre et al., S1.2)."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from modiste.errors import InputError
from modiste.records import Guidelines

NEARLY_THE_SAME = 0.8
"""The share of the shorter text's runs of three words that the other has too. One word in twenty may differ."""
PASTED_RUN, PASTED_SHARE = 10, 0.5
"""So many words in a row from the guidelines, or this share of runs of three."""
VARIED = 0.4
"""The least share of a description's words that are different ones."""


def words(text: str) -> list[str]:
    """As the task's page counts them: whatever stands between spaces and holds a letter or a digit."""
    pieces = unicodedata.normalize("NFKC", text).casefold().split()
    return [word for piece in pieces if (word := re.sub(r"[\W_]", "", piece))]


def fingerprint(text: str) -> str:
    return hashlib.sha256("".join(words(text)).encode()).hexdigest()[:24]


def check_length(text: str, guidelines: Guidelines) -> None:
    own = words(text)
    if not guidelines.fewest_words <= len(own) <= guidelines.most_words:
        raise InputError(
            f"Write {guidelines.fewest_words} to {guidelines.most_words} words. This has {len(own)}.", "text"
        )
    if len(set(own)) < VARIED * min(len(own), 50):
        raise InputError("This repeats a few words over and over. Describe the fabric in whole sentences.", "text")


def is_pasted(text: str, guidelines: Guidelines) -> bool:
    examples = (part for example in guidelines.examples for part in (example.text, example.why))
    own, given = words(text), words(" ".join([guidelines.introduction, *guidelines.do, *guidelines.avoid, *examples]))
    shared = _runs(own, 3) & _runs(given, 3)
    return (
        bool(_runs(own, PASTED_RUN) & _runs(given, PASTED_RUN)) or len(shared) >= PASTED_SHARE * len(_runs(own, 3)) > 0
    )


def repeats(text: str, others: Iterable[str]) -> bool:
    own = _runs(words(text), 3)
    earlier = (_runs(words(other), 3) for other in others)
    return any(len(own & other) >= NEARLY_THE_SAME * min(len(own), len(other)) > 0 for other in earlier)


def _runs(own: Sequence[str], length: int) -> set[tuple[str, ...]]:
    return set(zip(*(own[start:] for start in range(length)), strict=False))
