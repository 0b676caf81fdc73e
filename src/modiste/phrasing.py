"""Scores in words, for the terminal, pictures and pages alike."""

import math

from modiste.records import Look


def standing(look: Look) -> str:
    """Rounded down, and never to 100%: the random looks are a sample."""
    share = min(99.9, math.floor(look.percentile * 10) / 10) if look.percentile >= 99 else math.floor(look.percentile)
    return f"better than {share:g}% of random looks"


def signed(value: float) -> str:
    return f"{round(value, 2) + 0.0:+.2f}".replace("-", "\N{MINUS SIGN}")
