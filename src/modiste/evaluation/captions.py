"""Captions against what people wrote of the same items."""

from collections.abc import Iterable, Sequence

import numpy as np

from modiste.arrays import Floats
from modiste.language.colours import find_colour
from modiste.language.lemmas import content_lemmas
from modiste.language.vocabulary import Vocabulary
from modiste.records import Caption
from modiste.tuning.examples import Examples

KEYWORDS = 5


def caption_scores(captions: Sequence[Caption], examples: Examples, vocabulary: Vocabulary) -> dict[str, Floats]:
    """`captions` are of the examples' items, in order.

    The first colour must be the very word that someone used: navy is not blue. It is scored on items for which
    someone names a colour. F1 is of the first five keywords, against every lemma that anyone used.
    """
    agreed, f1 = [], []
    for caption, held in zip(captions, examples.lemmas_by_item().values(), strict=True):
        keywords = set(caption.keywords[:KEYWORDS])
        f1.append(2 * len(keywords & held) / max(len(keywords) + len(held), 1))
        if theirs := _colours(held, vocabulary):
            agreed.append(
                not set(theirs).isdisjoint(_colours(content_lemmas(caption.caption, vocabulary), vocabulary)[:1])
            )
    return {name: np.array(values, float) for name, values in (("first colour", agreed), ("keyword F1", f1)) if values}


def _colours(lemmas: Iterable[str], vocabulary: Vocabulary) -> list[str]:
    """ "Reddish" is red."""
    named = (vocabulary.meanings[lemma].lemma if lemma in vocabulary.meanings else lemma for lemma in lemmas)
    return [name for name in named if find_colour(name) or name in ("gold", "silver")]
