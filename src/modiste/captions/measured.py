"""The default caption: sentences from the palette and the evidence, in the order that people use."""

from collections.abc import Sequence
from typing import NamedTuple

from modiste.arrays import Floats
from modiste.language.garments import recognise
from modiste.language.lemmas import content_lemmas
from modiste.language.vocabulary import Term, Vocabulary
from modiste.records import Category, Colour
from modiste.search.findings import SURE, Finding

DARK, LIGHT = 32, 78
"""Of the palette's mean lightness, from 0 to 100."""
NAMED_SHADE = 0.15
"""The share from which a shade is named beside its colour."""
SEEMING = ("sewing", "touch", "weight", "metallic", "weathering", "military")


class Subject(NamedTuple):
    category: Category
    type: str
    colours: Sequence[Colour]
    fibre: str | None
    """As the catalogue states it."""


def write(
    subject: Subject, found: Sequence[Finding], palette: Floats, vocabulary: Vocabulary
) -> tuple[str, tuple[str, ...]]:
    """The caption and its keywords: colour, lightness, pattern, then the rest."""
    kind = recognise(subject.type)
    noun = "fabric" if subject.category is Category.FABRIC else _noun(kind.name if kind else subject.category)
    plural = noun.endswith("s") and not noun.endswith("ss")
    this, it, is_, has, looks = (
        ("These", "They", "are", "have", "look") if plural else ("This", "It", "is", "has", "looks")
    )
    said = [f for f in found if f.attribute != "lightness" and not (subject.fibre and f.attribute == "fabric type")]
    said += _lightness(found, palette)

    def of(*attributes: str) -> list[str]:
        return [finding.says for attribute in attributes for finding in said if finding.attribute == attribute]

    colours = sorted(
        (f.lemma for f in said if f.attribute == "colour"), key=lambda name: not vocabulary.meanings[name].shades
    )
    shades = {name: _shade(vocabulary.meanings[name], subject.colours) for name in colours}
    named = [shade if shade.endswith(name) else f"{name} ({shade})" for name, shade in shades.items()]
    sentences = [f"{this} {noun} {is_} {listed(named)}"]
    sentences += [f"{it} {is_} {tone} in tone" for tone in of("lightness") if not named[0].startswith(tone)]
    sentences += [f"{it} {has} {listed(patterns)}"] if (patterns := of("pattern")) else []
    sentences += [f"{it} {is_} made of {subject.fibre}"] if subject.fibre else []
    sentences += [f"{it} {looks} like {cloth}" for cloth in of("fabric type")]
    own = sorted(
        {finding.attribute for finding in said} - {"colour", "lightness", "pattern", "fabric type", "", *SEEMING}
    )
    sentences += [f"The surface looks {listed(seeming)}"] if (seeming := of(*SEEMING, *own)) else []
    sentences += [f"One might also say {listed([f'“{word}”' for word in words], 'or')}"] if (words := of("")) else []

    keywords = [finding.lemma for finding in sorted(said, key=lambda finding: -finding.chance)]
    keywords += (
        [lemma for lemma in content_lemmas(subject.fibre, vocabulary) if lemma in vocabulary] if subject.fibre else []
    )
    return " ".join(f"{sentence}." for sentence in sentences), tuple(
        dict.fromkeys([*keywords, *(shade for shade in shades.values() if " " not in shade)])
    )


def listed(words: Sequence[str], link: str = "and") -> str:
    return f"{', '.join(words[:-1])} {link} {words[-1]}" if len(words) > 1 else words[0]


def _shade(term: Term, colours: Sequence[Colour]) -> str:
    """The palette's own name for the largest part that is of this colour."""
    own = (c.name for c in colours if c.name in term.shades and c.share >= NAMED_SHADE)
    return next((name for name in own if " " not in name or name.endswith(term.lemma)), term.says)


def _lightness(found: Sequence[Finding], palette: Floats) -> list[Finding]:
    """Measured, and left unsaid where the colours have said it or where it varies widely."""
    levels, shares = palette[:, 0], palette[:, 3]
    mean, chances = float(levels @ shares), {finding.lemma: finding.chance for finding in found}
    is_even = float(abs(levels - mean) @ shares) < 14
    tone = "dark" if mean < DARK else "light" if mean > LIGHT else None
    if tone and is_even and {f.lemma for f in found if f.attribute == "colour"} - {"black", "white"}:
        return [Finding(tone, "lightness", tone, chances.get(tone, SURE))]
    return [f for f in found if f.attribute == "lightness" and f.lemma not in ("dark", "light") and mean > DARK]


def _noun(name: str) -> str:
    general = {"bottom": "garment", "one-piece": "garment", "outerwear": "garment", "other": "item", "goods": "item"}
    return general.get(name, name)
