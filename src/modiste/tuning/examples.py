"""Descriptions matched to a library's items, and split by item."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiste.arrays import Integers
from modiste.errors import InputError
from modiste.ingest.naming import id_meant
from modiste.language.cleaning import Token, clean
from modiste.language.queries import parse
from modiste.language.vocabulary import Vocabulary
from modiste.records import Description, Skipped
from modiste.sources.descriptions import fault_of
from modiste.store.catalogue import Catalogue

FEWEST_ITEMS = 8
VALIDATION_SHARE, MOST_VALIDATED = 0.2, 200


@dataclass(frozen=True)
class Examples:
    """A row per description, in an order that does not depend on the file's."""

    written: list[str]
    texts: list[str]
    """Without their negations: "not shiny" is no example of shiny."""
    tokens: list[list[Token]]
    owners: Integers
    """Positions in the catalogue."""

    @cached_property
    def items(self) -> Integers:
        return np.unique(self.owners)

    @property
    def signature(self) -> str:
        return repr((self.written, self.owners.tolist()))

    def of(self, items: Integers) -> "Examples":
        rows = np.flatnonzero(np.isin(self.owners, items))
        written, texts = ([column[row] for row in rows] for column in (self.written, self.texts))
        return Examples(written, texts, [self.tokens[row] for row in rows], self.owners[rows])

    def lemmas_by_item(self) -> dict[int, set[str]]:
        held: dict[int, set[str]] = {item: set() for item in self.items.tolist()}
        for owner, tokens in zip(self.owners.tolist(), self.tokens, strict=True):
            held[owner].update(token.lemma for token in tokens)
        return held


def match(
    descriptions: Sequence[Description], catalogue: Catalogue, vocabulary: Vocabulary
) -> tuple[Examples, list[Skipped]]:
    found, skipped = [], []
    for number, description in enumerate(descriptions, 1):
        try:
            if fault := fault_of(description, need_item=True):
                raise InputError(fault)
            position = catalogue.positions[id_meant(catalogue, description.item or "")]
            found.append((position, " ".join(description.text.split())))
        except InputError as error:
            skipped.append(Skipped(description.where or f"description {number}", str(error)))
    if not found:
        first = "".join(f" {entry.where}: {entry.reason}." for entry in skipped[:1])
        raise InputError(f"None of the descriptions is of an item in this library.{first}")
    found.sort()
    written = [text for _, text in found]
    texts = [parse(text, vocabulary).wanted for text in written]
    return Examples(written, texts, clean(texts, vocabulary), np.array([owner for owner, _ in found])), skipped


def split(examples: Examples, catalogue: Catalogue, seen: Collection[str], seed: int) -> tuple[Examples, Examples]:
    """Training and validation. Items with one photo stay together.

    Validation takes first the items that the model in force has not `seen`, so that it is judged fairly too.
    """
    groups: dict[int, list[str]] = {}
    for item in examples.items:
        groups.setdefault(int(catalogue.photos[item]), []).append(catalogue.ids[item])
    if len(groups) < FEWEST_ITEMS:
        raise InputError(f"Tuning needs descriptions of at least {FEWEST_ITEMS} items, and these are of {len(groups)}.")

    def turn(photo: int) -> tuple[bool, bytes]:
        ids = groups[photo]
        return any(id in seen for id in ids), hashlib.sha256(f"{seed} {ids[0]}".encode()).digest()

    count = min(MOST_VALIDATED, max(3, round(VALIDATION_SHARE * len(groups))))
    held = np.isin(catalogue.photos[examples.items], sorted(groups, key=turn)[:count])
    return examples.of(examples.items[~held]), examples.of(examples.items[held])
