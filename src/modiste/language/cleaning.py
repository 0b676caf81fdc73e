"""Cleaning descriptions: spelling, stop words and lemmas (Deschaintre et al., section S3)."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import simplemma
from symspellpy import SymSpell, Verbosity

from modiste.language.lemmas import content_lemma, lemma_of, words_of
from modiste.language.vocabulary import Vocabulary

SHORTEST_CORRECTED, LONGEST_CORRECTED = 5, 30
TWO_EDITS_FROM = 9
"""Letters. A shorter word may be one edit from its correction."""
OUTNUMBERED = 5
"""A word that is not in the vocabulary corrects another only if the corpus has it this many times as often."""
PREFIXES, SUFFIXES = ("un", "non", "multi", "semi", "bi", "tri", "inter"), ("like", "ish", "less", "y", "ey", "ed", "s")


class Token(NamedTuple):
    type: str
    """The word as it was meant to be spelled."""
    lemma: str
    place: int
    """Among all of the description's words."""


def clean(texts: Sequence[str], vocabulary: Vocabulary) -> list[list[Token]]:
    """Each text's content words, in order."""
    written = [words_of(text) for text in texts]
    spelled = corrections(Counter(word for words in written for word in words), vocabulary)
    lemmas = {word: content_lemma(meant, vocabulary) for word, meant in spelled.items()}
    return [
        [Token(spelled[word], lemma, place) for place, word in enumerate(words) if (lemma := lemmas[word])]
        for words in written
    ]


def corrections(counts: Counter[str], vocabulary: Vocabulary) -> dict[str, str]:
    """What each word was meant to be.

    A corrector with a general dictionary turns paisley into aisle. This one touches only words that no
    dictionary has, and corrects them only to words of the vocabulary or words that the corpus uses far more.
    """
    known = {word for word in counts if _is_word(word, vocabulary)}
    speller = SymSpell(max_dictionary_edit_distance=2)
    for word in {*known, *vocabulary.attributes}:
        speller.create_dictionary_entry(word, 1 + counts[word])

    def meant(word: str) -> str:
        if word in known or not SHORTEST_CORRECTED <= len(word) <= LONGEST_CORRECTED:
            return word
        near = speller.lookup(word, Verbosity.CLOSEST, 1 + (len(word) >= TWO_EDITS_FROM))
        likely = (
            term
            for term in sorted((found.term for found in near), key=lambda term: (-counts[term], term))
            if term[0] == word[0]
            and (lemma_of(term, vocabulary) in vocabulary or counts[term] >= OUTNUMBERED * counts[word])
        )
        return next(likely, word)

    return {word: meant(word) for word in counts}


def _is_word(word: str, vocabulary: Vocabulary) -> bool:
    """In a dictionary, or made from a word that is: "unpatterned" is no slip for "patterned"."""
    stems = [word.removeprefix(prefix) for prefix in PREFIXES] + [word.removesuffix(suffix) for suffix in SUFFIXES]
    if word.endswith(("y", "ish")):
        stems.append(word.removesuffix("y").removesuffix("ish") + "e")
    return lemma_of(word, vocabulary) in vocabulary or any(
        stem in vocabulary or stem in _dictionary() or simplemma.is_known(stem, lang="en")
        for stem in {word, *stems}
        if len(stem) > 2
    )


@cache
def _dictionary() -> frozenset[str]:
    with as_file(files("symspellpy") / "frequency_dictionary_en_82_765.txt") as path:
        return frozenset(path.read_text(encoding="utf-8-sig").split()[::2])
