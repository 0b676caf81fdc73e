"""The words of cloth, and the attribute that each belongs to."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from modiste.errors import InputError
from modiste.language.lemmas import plain, words_of
from modiste.sources.text import read_text

MAX_TERMS = 2000


@dataclass(frozen=True)
class Term:
    """Something that can be seen in a photo."""

    lemma: str
    attribute: str
    says: str
    looks: tuple[str, ...]
    also: tuple[str, ...]
    unlike: tuple[str, ...]
    shades: tuple[str, ...]
    """The palette names that a colour covers."""
    caution: float = 0.0


@dataclass(frozen=True, eq=False)
class Vocabulary:
    attributes: Mapping[str, str]
    """Each lemma's."""
    terms: tuple[Term, ...]
    fibres: frozenset[str]

    @cached_property
    def meanings(self) -> dict[str, Term]:
        """The term that a lemma names, or is another word for."""
        return {word: term for term in self.terms for word in term.also} | {term.lemma: term for term in self.terms}

    def __contains__(self, lemma: object) -> bool:
        return lemma in self.attributes


@cache
def shipped() -> Vocabulary:
    text = files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8")
    return _laid_over(Vocabulary({}, (), frozenset()), tomllib.loads(text))


def read_vocabulary(path: Path | None) -> Vocabulary:
    """The shipped words, with those of a user's file laid over them."""
    if path is None:
        return shipped()
    try:
        vocabulary = _laid_over(shipped(), tomllib.loads(read_text(path)))
    except ValueError as error:
        raise InputError(f"{path} is not a vocabulary: {error}.") from error
    if len(vocabulary.terms) > MAX_TERMS:
        raise InputError(f"A vocabulary may have up to {MAX_TERMS:,} terms, and {path} makes it more.")
    return vocabulary


def _laid_over(base: Vocabulary, table: dict[str, Any]) -> Vocabulary:
    attributes, terms, fibres = dict(base.attributes), {term.lemma: term for term in base.terms}, base.fibres
    for heading, section in table.items():
        _check_keys(section, heading, ("words", "terms", "fibres"))
        attribute = " ".join(plain(heading).replace("_", " ").split())
        own_fibres = _words(section.get("fibres", ""))
        attributes |= dict.fromkeys(_words(section.get("words", "")) + own_fibres, attribute)
        fibres = fibres.union(own_fibres)
        _check_keys(listed := section.get("terms", {}), f"{heading}.terms")
        for term in (_term(name, attribute, entry) for name, entry in listed.items()):
            terms[term.lemma] = term
            attributes |= dict.fromkeys((term.lemma, *term.also), attribute)
    # A term that has been moved to another attribute as a bare word has no phrase that fits there.
    return Vocabulary(attributes, tuple(t for t in terms.values() if attributes[t.lemma] == t.attribute), fibres)


def _term(name: str, attribute: str, entry: dict[str, Any]) -> Term:
    _check_keys(entry, name, ("says", "looks", "also", "unlike", "shades", "caution"))
    if not isinstance(caution := entry.get("caution", 0), int | float) or not abs(caution) < 100:
        raise ValueError(f"the caution of {name!r} should be a small number")
    if len(words := words_of(name)) != 1:
        raise ValueError(f"the term {name!r} is not one word; put the phrase under `says` and `looks`")
    return Term(
        lemma=words[0],
        attribute=attribute,
        says=" ".join(_texts(entry.get("says", name))),
        looks=_texts(entry.get("looks") or name),
        also=_words(entry.get("also", "")),
        unlike=_words(entry.get("unlike", "")),
        shades=_texts(entry.get("shades", [])),
        caution=caution,
    )


def _check_keys(entry: object, name: str, known: tuple[str, ...] = ()) -> None:
    if not isinstance(entry, dict):
        raise ValueError(f"{name} should be a table, as in [{name}]")
    if known and (unknown := entry.keys() - known):
        raise ValueError(f"{name} has {min(unknown)!r}, and may have only {', '.join(known)}")


def _texts(value: Any) -> tuple[str, ...]:
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{value!r} should be text in quotation marks")
    return tuple(texts)


def _words(value: object) -> tuple[str, ...]:
    return tuple(words_of(" ".join(_texts(value))))
