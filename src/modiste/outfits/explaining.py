"""Saying why a look scores as it does, from the numbers that make up its score."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modiste.arrays import Integers
from modiste.outfits.scorer import Scorer
from modiste.phrasing import signed, standing
from modiste.records import Explanation, Look, Outfit, Swap
from modiste.search.findings import Finding

SOURCES = {
    "graph": "pieces like these having been worn together",
    "colour": "colour",
    "shape": "shape",
    "texture": "texture",
}
TEXTURAL = ("pattern", "fabric type", "sewing", "touch", "metallic", "weight", "military")
LOOKS_AT_ONCE = 64


class Weakness(NamedTuple):
    piece: int
    replacement: int | None
    """The best that is available, if it is any better."""
    score: float


def weaknesses(
    looks: Sequence[Look],
    outfits: Sequence[list[int]],
    scorer: Scorer,
    alternatives: Callable[[list[int], int], Integers],
) -> Iterator[Weakness]:
    """`alternatives` gives the rows that may replace one row of an outfit."""
    for start in range(0, len(looks), LOOKS_AT_ONCE):
        asked, wanted = [], defaultdict[int, set[int]](set)
        for look, rows in zip(looks[start : start + LOOKS_AT_ONCE], outfits[start:], strict=False):
            total, piece = min(
                (sum(p.score for p in look.pairs if id in p.items), row)
                for id, row in zip(look.items, rows, strict=True)
            )
            rest = [row for row in rows if row != piece]
            wanted[int(scorer.categories[piece])].update(rest)
            # A look of two has no pair left, and then the score of its rest counts for nothing.
            asked.append(
                (look, piece, rest, (look.score - total) * len(rows) / max(len(rows) - 2, 1), alternatives(rows, piece))
            )
        for category, own in wanted.items() if not scorer.by_spread else ():
            scorer.affinity(np.array(sorted(own)), scorer.members[category][:1])  # Together, which is quicker.
        for look, piece, rest, score, pool in asked:
            if len(pool) and (scores := scorer.extensions(rest, score, pool)).max() > look.score + 0.005:
                yield Weakness(piece, int(pool[scores.argmax()]), round(float(scores.max()), 4))
            else:
                yield Weakness(piece, None, look.score)


def explained(
    look: Look,
    rows: Sequence[int],
    weakness: Weakness,
    backing: Sequence[Outfit],
    name: Callable[[int], tuple[str, str]],
    found: Mapping[int, Sequence[Finding]],
) -> Look:
    """`name` gives a row's id and label, and `found` its fabric words."""
    weakest, swap, advice = weakness.piece, None, ""
    if weakness.replacement is not None:
        id, label = name(weakness.replacement)
        swap = Swap(id, weakness.score)
        advice = f", and {_the(label)} ({id}) in its place would score {signed(swap.score)}"

    parts = look.parts.as_dict()
    lead = (max if look.score >= 0 else min)(parts, key=lambda part: parts[part])
    labels = {id: _the(name(row)[1]) for id, row in zip(look.items, rows, strict=True)}
    best = max(look.pairs, key=lambda pair: pair.score)
    sentence = f"This look is {standing(look)}, {'helped' if look.score >= 0 else 'held back'} most by "
    sentence += f"{SOURCES[lead]} ({signed(parts[lead])})"
    if len(rows) > 2:
        sentence += f"; its best pair is {labels[best.items[0]]} with {labels[best.items[1]]}"
        sentence += f"; its weakest piece is {_the(name(weakest)[1])}{advice}"
    elif swap:
        sentence += f"; take out {_the(name(weakest)[1])}{advice}"
    textures = {
        id: tuple(_named(finding) for finding in found.get(row, ()) if finding.attribute in TEXTURAL)[:2]
        for id, row in zip(look.items, rows, strict=True)
    }
    sentence += f".{_texture_sentence(look, labels, textures)}"
    explanation = Explanation(sentence, name(weakest)[0], swap, tuple(backing), textures)
    return replace(look, explanation=explanation)


def _texture_sentence(look: Look, labels: Mapping[str, str], textures: Mapping[str, Sequence[str]]) -> str:
    """Names the pair that moves the texture part most, by what its photos show."""
    pair = max(look.pairs, key=lambda pair: pair.parts.texture * (1 if look.parts.texture >= 0 else -1))
    if not any(textures[id] for id in pair.items):
        return ""
    first, second = (labels[id] + (f" ({', '.join(textures[id])})" if textures[id] else "") for id in pair.items)
    verb = "gains" if look.parts.texture >= 0 else "loses"
    return f" Texture {verb} most, {signed(pair.parts.texture)}, from {first} with {second}."


def _named(finding: Finding) -> str:
    """A photo cannot prove what a thing is made of."""
    return f"{finding.says}-like" if finding.attribute == "fabric type" else finding.says


def _the(label: str) -> str:
    """A title keeps its capitals, unless only its first letter is one."""
    return f"the {label.lower() if label[1:] == label[1:].lower() else label}"
