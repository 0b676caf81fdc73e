"""The words that a photo bears out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats, best_first, chance
from modiste.language.vocabulary import Term
from modiste.records import Category
from modiste.search.evidence import LEAST_SHARE, PLAIN
from modiste.search.lens import Lens

SURE, SURE_OF_A_COLOUR = 0.5, 0.3
"""The chance from which a word is kept. A colour has the palette to vouch for it as well."""
MOST = {"colour": 3, "pattern": 2, "touch": 2, "sewing": 2, "": 3}
"""Of each attribute; 1 of any other. '' is for learned words that are no terms."""
WEIGHED = 24
OF_CLOTH = (Category.FABRIC, Category.TOP, Category.BOTTOM, Category.ONE_PIECE, Category.OUTERWEAR)


class Finding(NamedTuple):
    lemma: str
    attribute: str
    says: str
    chance: float


def findings(lens: Lens, categories: Sequence[Category] = (Category.FABRIC,)) -> Iterator[list[Finding]]:
    """For each photo, the likeliest first. There is always a colour, and never two words that conflict.

    There is one of `categories` for each photo, or one for all.
    """
    vocabulary = lens.probes.vocabulary
    terms = [term for term in vocabulary.terms if term.says]
    names = [term.lemma for term in terms]
    chances = chance(lens.odds(names)) * lens.evidence.credible(names)
    suited = {category: [_suits(term, category) for term in terms] for category in set(categories)}
    chances *= np.array([suited[category] for category in categories])
    is_colour = np.array([bool(term.shades) for term in terms])
    shares = lens.evidence.parted([term.lemma for term in terms if term.shades], chances[:, is_colour])
    # The colour that covers most is always named, and no other that the palette has given to a likelier name.
    chances[:, is_colour] *= shares >= LEAST_SHARE
    main = np.flatnonzero(is_colour)[shares.argmax(axis=1)]
    if PLAIN in names:
        rivals = [column for column, term in enumerate(terms) if term.attribute == "pattern" and term.lemma != PLAIN]
        chances[chances[:, rivals].max(axis=1) >= SURE / 2, names.index(PLAIN)] = 0
    known = [(term.lemma, term.attribute, term.says) for term in terms]
    if lens.wording:
        others = [lemma for lemma in lens.wording.forms if _adds_something(lemma, lens)]
        known += [(lemma, "", lens.wording.forms[lemma]) for lemma in others]
        chances = np.hstack([chances, chance(lens.odds(others))])
    clashes = {pair for term in terms for other in term.unlike for pair in ((term.lemma, other), (other, term.lemma))}
    for own, colour in zip(chances, main.tolist(), strict=True):
        yield _chosen(own, colour, known, clashes)


def _chosen(
    chances: Floats, colour: int, known: list[tuple[str, str, str]], clashes: set[tuple[str, str]]
) -> list[Finding]:
    chosen: list[Finding] = []
    ranked = best_first(chances, WEIGHED).tolist()
    likely = [n for n in ranked if chances[n] >= (SURE_OF_A_COLOUR if known[n][1] == "colour" else SURE)]
    for column in likely if colour in likely else [*likely, colour]:
        found = Finding(*known[column], float(chances[column]))
        has_room = sum(other.attribute == found.attribute for other in chosen) < MOST.get(found.attribute, 1)
        if has_room and not any((found.lemma, other.lemma) in clashes for other in chosen):
            chosen.append(found)
    return chosen


def _suits(term: Term, category: Category) -> bool:
    """Earrings are not chiffon, and nobody says that a shoe has no pattern."""
    if category is Category.JEWELLERY:
        return term.attribute in ("colour", "lightness", "metallic", "sewing")
    return term.lemma != PLAIN or category in OF_CLOTH


def _adds_something(lemma: str, lens: Lens) -> bool:
    """Not a term over again, a fibre, a colour that no palette has checked, or a word for words of its kind."""
    vocabulary = lens.probes.vocabulary
    is_general = lemma in ("pattern", "design", "texture", "background", "shape", "print", "size")
    is_checked = vocabulary.attributes.get(lemma) in ("colour", "fabric type")
    return not (lemma in vocabulary.meanings and vocabulary.meanings[lemma].says) and not is_general and not is_checked
