"""Who needs more auditing (Deschaintre et al., S1.2). Thresholds are fractions, so that each boundary is exact."""

from fractions import Fraction
from typing import NamedTuple

from modiste.records import Standing

FEWEST_AUDITS = 40
TRUSTED_UNDER, TRUSTED_RATING = Fraction(10, 100), Fraction(315, 100)
REJECTED_OVER = Fraction(35, 100)
QUALIFYING_REJECTIONS, QUALIFYING_RATING = Fraction(20, 100), 3
"""The most rejected, and the lowest mean rating, with which the qualification is passed."""


class Audits(NamedTuple):
    count: int  # type: ignore[assignment]
    rejected: int
    ratings: int
    """Their sum."""


def after_random_audits(audits: Audits) -> Standing:
    if audits.count < FEWEST_AUDITS:
        return Standing.AUDITING
    rejected, rating = Fraction(audits.rejected, audits.count), Fraction(audits.ratings, audits.count)
    if rejected < TRUSTED_UNDER and rating >= TRUSTED_RATING:
        return Standing.ACCEPTED
    return Standing.REJECTED if rejected > REJECTED_OVER else Standing.AUDITING


def passes_qualification(audits: Audits, size: int) -> bool | None:
    """None until all `size` of its descriptions are audited."""
    if audits.count < size:
        return None
    return audits.rejected <= QUALIFYING_REJECTIONS * size and audits.ratings >= QUALIFYING_RATING * size
