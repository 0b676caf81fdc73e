"""The words that a photo bears out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats, best_first, chance
from modiste.search.lens import Lens

SURE = 0.4
"""A word is kept if at least this share of groups of describers would use it."""
MOST = {"colour": 3, "pattern": 2, "touch": 2, "sewing": 2, "": 3}
"""Of each attribute; 1 of any other. '' is for learned words that are no terms."""
WEIGHED = 24


class Finding(NamedTuple):
    lemma: str
    attribute: str
    says: str
    chance: float


def findings(lens: Lens) -> Iterator[list[Finding]]:
    """For each photo, the likeliest first. There is always a colour, and never two words that conflict."""
    vocabulary = lens.probes.vocabulary
    terms = [term for term in vocabulary.terms if term.says]
    names = [term.lemma for term in terms]
    chances = chance(lens.odds(names)) * lens.evidence.credible(names)
    is_colour = np.array([bool(term.shades) for term in terms])
    if "plain" in names:  # "No pattern" is a claim about every pattern.
        rivals = [column for column, term in enumerate(terms) if term.attribute == "pattern" and term.lemma != "plain"]
        chances[chances[:, rivals].max(axis=1) >= SURE, names.index("plain")] = 0
    known = [(term.lemma, term.attribute, term.says) for term in terms]
    if lens.wording:
        others = [lemma for lemma in lens.wording.forms if _adds_something(lemma, lens)]
        known += [(lemma, "", lens.wording.forms[lemma]) for lemma in others]
        chances = np.hstack([chances, chance(lens.odds(others))])
    clashes = {pair for term in terms for other in term.unlike for pair in ((term.lemma, other), (other, term.lemma))}
    for own in chances:
        yield _chosen(own, int((own[: len(terms)] * is_colour).argmax()), known, clashes)


def _chosen(
    chances: Floats, colour: int, known: list[tuple[str, str, str]], clashes: set[tuple[str, str]]
) -> list[Finding]:
    chosen: list[Finding] = []
    likely = [column for column in best_first(chances, WEIGHED).tolist() if chances[column] >= SURE]
    for column in likely if colour in likely else [*likely, colour]:
        found = Finding(*known[column], float(chances[column]))
        has_room = sum(other.attribute == found.attribute for other in chosen) < MOST.get(found.attribute, 1)
        if has_room and not any((found.lemma, other.lemma) in clashes for other in chosen):
            chosen.append(found)
    return chosen


def _adds_something(lemma: str, lens: Lens) -> bool:
    """Not a term over again, a fibre, a colour that no palette has checked, or a word for words of its kind."""
    vocabulary = lens.probes.vocabulary
    is_general = lemma in ("pattern", "design", "texture", "background", "shape", "print", "size")
    is_checked = vocabulary.attributes.get(lemma) in ("colour", "fabric type")
    return not (lemma in vocabulary.meanings and vocabulary.meanings[lemma].says) and not is_general and not is_checked
