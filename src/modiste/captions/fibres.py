"""What an item is made of: the catalogue may say, and a photo never can."""

import re

from modiste.language.garments import recognise
from modiste.language.lemmas import lemma_among, plain, stop_words, words_of
from modiste.language.queries import parse
from modiste.language.vocabulary import Vocabulary
from modiste.records import Item
from modiste.store.facts import MADE_OF

LONGEST_QUOTED = 120
IMITATIONS = ("faux", "fake", "vegan", "imitation", "artificial", "synthetic", "mock", "pu")
RESEMBLANCES = ("look", "effect", "like", "touch", "feel", "style", "print", "free")


def stated_fibre(item: Item, vocabulary: Vocabulary) -> str | None:
    """A composition column as it was written, or else the fibres that the title names as its own."""
    for heading, cell in item.columns.items():
        if MADE_OF.search(heading) and ("%" in cell or vocabulary.fibres.intersection(words_of(cell))):
            text = " ".join(cell.split()).rstrip(".")
            return text if len(text) <= LONGEST_QUOTED else _named(text, vocabulary)
    return _named(item.title or "", vocabulary)


def hedged(text: str, stated: str | None, vocabulary: Vocabulary) -> str:
    """A generated text with its claims of fibre made into likenesses, but for those that the catalogue backs."""
    backed = set(words_of(stated or ""))
    names = "|".join(sorted(map(re.escape, vocabulary.fibres), key=len, reverse=True))
    text = re.sub(r"\b\d+\s*(?:%|percent\b)\s*|\b(?:pure|genuine|real)\s+", "", text, flags=re.IGNORECASE)

    def hedge(found: re.Match[str]) -> str:
        return found[0] if plain(found[0]) in backed else f"{found[0]}-like"

    text = re.sub(rf"\b(?:{names})\b(?![- ]like)", hedge, text, flags=re.IGNORECASE)
    return re.sub(r"\b(made (?:of|from) \w+-like)(?=[.,]|$)", r"\1 material", text)


def _named(text: str, vocabulary: Vocabulary) -> str | None:
    """Not in "linen-look", "Cotton Candy" or "no wool", and "faux fur" keeps its "faux"."""
    found = []
    for clause in re.split(r"[,;:()|]| - ", parse(text, vocabulary).wanted if text else ""):
        words = ["", *words_of(clause), ""]
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            leads_on = not after or after in stop_words() or lemma_among(after, vocabulary) or recognise(after)
            if word in vocabulary.fibres and leads_on and after not in RESEMBLANCES:
                found.append(f"{before} {word}" if before in IMITATIONS else word)
    return " and ".join(dict.fromkeys(found)) or None
