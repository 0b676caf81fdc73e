"""From a shop's own word for a garment to its type and category."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from modiste.errors import InputError
from modiste.records import Category

_WORD = re.compile(r"[^\W\d_]+")
_LEVELS = re.compile(r"[>»]")
_ALTERNATIVES = re.compile(r"[&+,/;]|\band\b")
_ONLY_PLURAL = ("shorts", "flats", "slides", "tights", "briefs", "goods", "overalls", "glasses", "dungarees", "knits")


@dataclass(frozen=True)
class GarmentType:
    name: str
    category: Category
    words: tuple[str, ...]
    looks: tuple[str, ...]
    """Phrases that describe a photo of one."""

    @property
    def is_general(self) -> bool:
        """Whether this stands for its whole category."""
        return self.name == self.category


@cache
def garment_types() -> tuple[GarmentType, ...]:
    table = tomllib.loads(files(__package__).joinpath("garment_types.toml").read_text(encoding="utf-8"))
    return tuple(
        GarmentType(name, Category(category), (name, *entry.get("words", ())), tuple(entry.get("looks", (name,))))
        for category, types in table.items()
        for name, entry in types.items()
    )


@lru_cache(maxsize=4096)
def recognise(phrase: str, whole: bool = False) -> GarmentType | None:
    """The type that a phrase ends with: "Shirt dresses" are dresses, and "dress shoes" are shoes.

    The last level of "Women > Tops > Tees" that is known decides. "Coats & Jackets" gives the category
    they share, and "Shoes & Bags" gives nothing. With `whole`, the phrase must be the type's name alone.
    """
    if whole:
        return _by_word().get(_key(phrase.casefold()))
    for level in reversed(_LEVELS.split(phrase.casefold())):
        found = [kind for part in _ALTERNATIVES.split(level) if (kind := _head_noun(part))]
        if len({kind.category for kind in found}) > 1:
            return None
        if found:
            return found[0] if len(set(found)) == 1 else general_type(found[0].category)
    return None


def general_type(category: Category) -> GarmentType:
    return _by_word()[_key(category)]


def parse_category(word: str) -> Category:
    """The category that a user means by `word`, such as `shoes`, `Dresses` or `jewelry`."""
    if kind := recognise(word):
        return kind.category
    raise InputError(f"{word!r} is not a category. Choose from {', '.join(Category)}.")


def _head_noun(phrase: str) -> GarmentType | None:
    words = _WORD.findall(phrase)[-3:]
    endings = ("".join(words[start:]) for start in range(len(words)))
    return next((_by_word()[ending] for ending in endings if ending in _by_word()), None)


@cache
def _by_word() -> dict[str, GarmentType]:
    return {form: kind for kind in garment_types() for word in kind.words for form in _forms(_key(word))}


def _forms(word: str) -> set[str]:
    """A word's singular and plural. A plural such as "shorts" has no singular: "short" is another word."""
    if word.endswith(("ss", "ch")):
        return {word, word + "es"}
    if word.endswith("s"):
        return {word} if word in _ONLY_PLURAL else {word, word[:-1]}
    return {word, word + "s", re.sub("y$", "ies", word)}


def _key(word: str) -> str:
    """One spelling for a word, whole or hyphenated."""
    return "".join(_WORD.findall(word))
