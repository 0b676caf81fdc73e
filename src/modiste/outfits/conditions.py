"""Conditions on which items may be used at all."""

from typing import NamedTuple

import numpy as np

from modiste.arrays import Flags
from modiste.errors import InputError, about
from modiste.outfits.wishes import Granter
from modiste.store.catalogue import Catalogue


class Condition(NamedTuple):
    met: Flags
    failure: str
    """What is wrong with an item that fails it, to follow "everything under shoes"."""


@about("without")
def exclusion(word: str, catalogue: Catalogue, granter: Granter) -> Condition:
    """An id, a colour, a category or type, or a fabric word, as in `black boots` or `stripes`."""
    met = np.ones(len(catalogue), np.bool_)
    if word in catalogue.positions:
        met[catalogue.positions[word]] = False
    elif granter.knows(word):
        met[granter.showing(np.arange(len(catalogue)), word)] = False
    else:
        raise InputError(f"Cannot exclude {word!r}: it is not an item's id, a colour, a type or a fabric word.")
    return Condition(met, f"is excluded ({word})")
