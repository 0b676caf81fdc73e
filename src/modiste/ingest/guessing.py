"""What a photo shows, read off its vector with no training."""

import numpy as np

from modiste.arrays import Floats, unit
from modiste.encoders.encoder import Encoder
from modiste.language.garments import garment_types
from modiste.records import Category

TEMPLATES = ("a photo of a {}", "{}")
EVEN_IS_FABRIC = 9.0
"""What a surface that fills the frame adds to the log-odds of fabric."""
PEOPLE = (
    "a man wearing clothes",
    "a woman wearing clothes",
    "a fashion model posing",
    "the legs of a person wearing trousers",
    "a person",
)
THINGS = (
    *("a garment laid flat", "a product photo of a garment with no person", "clothes on a hanger"),
    *("a pair of trousers", "a product on a plain background"),
)
PERSON_FROM = -1.6
"""In log-odds of the one list against the other."""
LEGS = ("a person's legs and feet, wearing shoes", "a model wearing shoes", "ankles")
SHOES = ("a product photo of a shoe", "a product photo of a boot", "a pair of empty shoes")
LEGS_FROM = 1.0
"""An empty shoe has the shape of a foot, and often passes for a person among clothes."""

Guesses = dict[Category, tuple[str, float]]
"""For each category, likeliest first: the likeliest type within it, and the category's probability."""


class Guesser:
    def __init__(self, encoder: Encoder) -> None:
        looks = [(kind, look) for kind in garment_types() for look in kind.looks]
        prompts = encoder.read_prompts([template.format(look) for _, look in looks for template in TEMPLATES])
        self._directions = encoder.spec.logit_scale * unit(prompts.reshape(len(looks), len(TEMPLATES), -1).mean(axis=1))
        self._types = list(dict.fromkeys(kind for kind, _ in looks))
        self._type_of_look = np.array([self._types.index(kind) for kind, _ in looks])
        self._is_fabric = np.array([kind.category is Category.FABRIC for kind, _ in looks])
        people, things, legs, shoes = (
            encoder.spec.logit_scale * encoder.read_prompts(prompts).mean(axis=0)
            for prompts in (PEOPLE, THINGS, LEGS, SHOES)
        )
        self._towards_people, self._towards_legs = people - things, legs - shoes

    def shows_a_person(self, vector: Floats, looks_like: Category) -> bool:
        if looks_like is Category.SHOES and vector @ self._towards_legs < LEGS_FROM:
            return False
        return bool(vector @ self._towards_people > PERSON_FROM)

    def guess(self, vector: Floats, evenness: float) -> Guesses:
        """`evenness` is from `masks.evenness`: a swatch printed with rings is not a ring."""
        logits = self._directions @ vector + EVEN_IS_FABRIC * evenness * self._is_fabric
        chances = np.bincount(self._type_of_look, np.exp(logits - logits.max()))
        guesses: Guesses = {}
        for position in np.argsort(-chances, kind="stable"):
            kind = self._types[position]
            name, chance = guesses.get(kind.category, (kind.name, 0.0))
            guesses[kind.category] = name, chance + float(chances[position] / chances.sum())
        ranked = sorted(guesses.items(), key=lambda entry: -entry[1][1])
        return {category: (name, round(chance, 3)) for category, (name, chance) in ranked}
