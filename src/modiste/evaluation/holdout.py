"""Questions made from a share of the library's own outfits."""

import random
from collections import defaultdict
from collections.abc import Sequence

from modiste.errors import InputError
from modiste.outfits.history import half_year
from modiste.records import Verdict
from modiste.sources.questions import Blank, Claim, Questions
from modiste.store.catalogue import Catalogue
from modiste.store.outfits import StoredOutfit

CHOICES = 4
LEAST_OUTFITS = 10


def hold_out(
    stored: Sequence[StoredOutfit], catalogue: Catalogue, share: float, seed: int
) -> tuple[list[StoredOutfit], Questions]:
    """The outfits left to learn from, and questions from the rest.

    Repeats of one set of items stay on one side. Wrong choices share the answer's category and season, and are
    drawn as often as they are worn, so that popularity does not help.
    """
    chance = random.Random(seed)

    def known(entry: StoredOutfit) -> tuple[str, ...]:
        return tuple(sorted(id for id in entry.outfit.items if id in catalogue.positions))

    seasons = {
        known(e): half_year(e.outfit.date)
        for e in stored
        if e.outfit.verdict is not Verdict.REJECTED and len(known(e)) > 1
    }
    if not 0 < share < 1:
        raise InputError(f"The share to hold out is between 0 and 1, not {share}.")
    if len(seasons) < LEAST_OUTFITS:
        raise InputError(
            f"Holding outfits out needs {LEAST_OUTFITS} of them, and there are {len(seasons)}. Give questions instead."
        )
    held = chance.sample(sorted(seasons), min(len(seasons) - 1, max(1, round(share * len(seasons)))))

    def category(id: str) -> str:
        return str(catalogue.categories[catalogue.positions[id]])

    pools: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for outfit in held:  # From held-out outfits alone, or being unworn in training would mark the answer.
        for id in outfit:
            pools[category(id), seasons[outfit]].append(id)
    for id in catalogue.ids:
        pools[category(id), None].append(id)

    def impostor(id: str, season: str, taken: Sequence[str]) -> str | None:
        draws = (chance.choice(pools[category(id), when]) for when in (season, None) for _ in range(30))
        return next((draw for draw in draws if draw not in taken), None)

    questions = Questions()
    for outfit in held:
        swapped: list[str] = []
        for answer in outfit:
            choices = [answer]
            while len(choices) < CHOICES and (wrong := impostor(answer, seasons[outfit], [*outfit, *choices])):
                choices.append(wrong)
            if len(choices) == CHOICES:
                questions.blanks.append(
                    Blank("blank", tuple(id for id in outfit if id != answer), tuple(choices), answer)
                )
            swapped.append(impostor(answer, seasons[outfit], [*outfit, *swapped]) or answer)
        if tuple(swapped) != outfit:
            questions.claims.extend([Claim(outfit, True), Claim(tuple(swapped), False)])
    held_out = set(held)
    return [entry for entry in stored if known(entry) not in held_out], questions
