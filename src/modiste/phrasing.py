"""Results in words, for the terminal, pictures and pages alike."""

import math

from modiste.records import Look, Ranking


def standing(look: Look) -> str:
    """Rounded down, and never to 100%: the random looks are a sample."""
    share = min(99.9, math.floor(look.percentile * 10) / 10) if look.percentile >= 99 else math.floor(look.percentile)
    return f"better than {share:g}% of random looks"


def signed(value: float) -> str:
    return f"{round(value, 2) + 0.0:+.2f}".replace("-", "\N{MINUS SIGN}")


def heading(ranking: Ranking) -> str:
    """The query, with how it was read."""
    notes = [f"ruling out {', '.join(ranking.without)}"] * bool(ranking.without) + ["only weak matches"] * ranking.weak
    return ranking.query + (f" ({'; '.join(notes)})" if notes else "")
