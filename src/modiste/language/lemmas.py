"""From a text to its words, and from a word to its lemma (Deschaintre et al., section S3)."""

import re
import tomllib
import unicodedata
from collections.abc import Container
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_WORD = re.compile(r"[^\W\d_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CLITICS = re.compile(r"(?<=\w)'(?:s|d|m|ll|re|ve)\b")
_CONTRACTED = re.compile(r"\b(?:ca|wo|(\w+?))n't\b|\b(does|do|is|are|should)nt\b")
_INFLECTED = re.compile(r"(.{3,}?)(es|ed|er|est|ing|s)")


def plain(text: str) -> str:
    """In lower case, with no accents or contractions, and one spelling of each word."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("\u2019", "'")
    text = _CONTRACTED.sub(lambda found: f"{found[1] or found[2] or 'can'} not", _CLITICS.sub("", text))
    for theirs, ours in _english()["spellings"].items():
        text = text.replace(theirs, ours)
    return text


def words_of(text: str) -> list[str]:
    return _WORD.findall(plain(text))


def spellings_of(word: str) -> set[str]:
    """A plain word as others may have written it."""
    return {word, *(word.replace(ours, theirs) for theirs, ours in _english()["spellings"].items())}


def lemma_of(word: str, protected: Container[str]) -> str:
    """A `protected` word is a lemma already: "felt" is a cloth, and "worn" is not "wear"."""
    return lemma_among(word, protected) or _english()["lemmas"].get(word) or _looked_up(word)


def lemma_among(word: str, lemmas: Container[str]) -> str | None:
    """The one of `lemmas` that a word is a form of. It needs no dictionary, so a search starts no slower."""
    if word in lemmas:
        return word
    if word in stop_words():
        return None
    stems = [_english()["lemmas"][word]] if word in _english()["lemmas"] else _stems(word)
    return next((stem for stem in stems if stem in lemmas), None)


def content_lemmas(text: str, protected: Container[str]) -> list[str]:
    """A text's lemmas in order, without stop words. Spelling is left alone."""
    return [lemma for word in words_of(text) if (lemma := content_lemma(word, protected))]


def content_lemma(word: str, protected: Container[str]) -> str | None:
    if word not in protected and (len(word) < 2 or word in stop_words()):
        return None
    lemma = lemma_of(word, protected)
    return lemma if lemma in protected or lemma not in stop_words() else None


@cache
def stop_words() -> frozenset[str]:
    return frozenset(_english()["stop"].split())


def _stems(word: str) -> list[str]:
    """The lemmas that regular endings allow: "strip" and "stripe" for "stripes", "thin" for "thinner"."""
    if not (found := _INFLECTED.fullmatch(word)):
        return []
    stem, ending = found.groups()
    if ending == "s":
        return [stem]
    return [stem + "e", stem, *[stem[:-1]] * (stem[-1] == stem[-2]), *[stem[:-1] + "y"] * (stem[-1] == "i")]


@lru_cache(maxsize=2**16)
def _looked_up(word: str) -> str:
    import simplemma

    return plain(simplemma.lemmatize(word, lang="en"))


@cache
def _english() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))
