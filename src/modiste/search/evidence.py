"""How likely it is that a person would use a word of a photo, with no training.

A term's strength is the image model's likeness between the photo and the term, less its mean likeness to all
terms. That takes out what every photo shares with every text, so it needs no other photo to compare with.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from modiste.arrays import Flags, Floats, unit
from modiste.encoders.encoder import Encoder
from modiste.language.vocabulary import Term, Vocabulary, shipped
from modiste.store.photos import Features

FRAMES = ("{}", "{} fabric", "{} texture")
SLOPE = 0.75
"""Log-odds for each unit of strength."""
EVEN_AT = {"lightness": 4.0, "metallic": 4.2, "touch": 3.8, "pattern": 4.8, "weight": 5.2, "weathering": 6.0}
OTHERS_EVEN_AT = 5.5
"""The strength at which a term of each attribute is as likely as not."""
COLOUR_SLOPE, SHARE_SLOPE, COLOUR_OFFSET = 0.65, 0.5, -0.4
"""A colour's log-odds come from its strength among colours, and from the log of its share of the palette."""
EXCLUSIVE = ("pattern", "fabric type", "sewing", "military")
OUTSHONE = 3.0
"""Within those attributes, a term this much weaker than another is its look-alike: gingham is not tartan."""
LEAST_SHARE = 0.04
ARGUABLE, FAIR = 0.05, 0.25
"""The closeness from which a colour might go by a name, and from which it answers a search for that name."""
PLAIN, NEUTRALS = "plain", ("black", "white", "grey")
PATTERNED_AT = 3.5
"""How much stronger than `PLAIN` a pattern must be."""


class Probes:
    """A direction among the image model's vectors for each term and each palette colour."""

    def __init__(self, encoder: Encoder, vocabulary: Vocabulary) -> None:
        from modiste.vision.colour_names import shade_names

        self.encoder, self.vocabulary, self.scale = encoder, vocabulary, 0.85 * encoder.spec.logit_scale
        shades = {name: Term(name, "colour", name, (name,), (), (), (name,)) for name in shade_names()}
        self.terms = shades | {term.lemma: term for term in vocabulary.terms}
        standard = shades | {term.lemma: term for term in shipped().terms}
        vectors = self._vectors(list(standard.values()))
        # From the shipped terms alone, so that adding a word moves no other.
        self.neutral = np.mean([vectors[term.lemma] for term in shipped().terms], axis=0)
        any_colour = np.mean([vectors[term.lemma] for term in shipped().terms if term.shades], axis=0)
        vectors |= self._vectors([term for name, term in self.terms.items() if term != standard.get(name)])
        self.columns = {name: column for column, name in enumerate(self.terms)}
        self.directions: Floats = self.scale * np.stack(
            [vectors[name] - (any_colour if term.shades else self.neutral) for name, term in self.terms.items()]
        )

    def towards(self, phrase: str) -> Floats:
        """The direction of a phrase that is no term."""
        return self.scale * (unit(self.encoder.read([f.format(phrase) for f in FRAMES]).mean(axis=0)) - self.neutral)

    def of_attribute(self, attribute: str) -> list[str]:
        return [term.lemma for term in self.vocabulary.terms if term.attribute == attribute]

    def _vectors(self, terms: Sequence[Term]) -> dict[str, Floats]:
        if not terms:
            return {}
        prompts = self.encoder.read_prompts([f.format(look) for t in terms for look in t.looks for f in FRAMES])
        ends = np.cumsum([len(FRAMES) * len(term.looks) for term in terms])
        return {t.lemma: unit(own.mean(axis=0)) for t, own in zip(terms, np.split(prompts, ends[:-1]), strict=True)}


class Evidence:
    """What some photos show. Every answer is (photos, names), for names of terms or palette colours."""

    def __init__(self, probes: Probes, photos: Features) -> None:
        self._probes, self._photos = probes, photos
        self._shares: dict[tuple[str, ...], Floats] = {}

    def odds(self, names: Sequence[str]) -> Floats:
        """The log-odds that one of a few describers would use each."""
        odds = self._strengths(names)
        for column, term in enumerate(self._probes.terms[name] for name in names):
            if term.shades:
                # The model tells blue from green better than the palette does, but not navy from black.
                slope = SHARE_SLOPE * (1 if term.lemma in self._probes.vocabulary.meanings else 2.5)
                measured = slope * np.log(self.share(term.lemma) + 0.01)
                odds[:, column] = COLOUR_SLOPE * (odds[:, column] - term.caution) + measured + COLOUR_OFFSET
            elif term.lemma == PLAIN:
                odds[:, column] = -self.odds_of_any("pattern") - SLOPE * term.caution
            else:
                odds[:, column] = SLOPE * (odds[:, column] - EVEN_AT.get(term.attribute, OTHERS_EVEN_AT) - term.caution)
        return odds

    def odds_of_any(self, attribute: str) -> Floats:
        """(photos,) for `pattern` or `colour`: that there is one at all."""
        names = [name for name in self._probes.of_attribute(attribute) if name not in (PLAIN, *NEUTRALS)]
        if attribute == "colour":
            return self.odds(names).max(axis=1) + 1
        return SLOPE * (self._strengths(names).max(axis=1) - self._strengths([PLAIN])[:, 0] - PATTERNED_AT)

    def odds_towards(self, directions: Floats) -> Floats:
        return SLOPE * (self._photos.vectors @ directions.T - OTHERS_EVEN_AT)

    def credible(self, names: Sequence[str]) -> Flags:
        """False of a colour that the palette lacks, and of a term that a rival outshines."""
        credible, strengths = np.ones((len(self._photos.vectors), len(names)), np.bool_), self._strengths(names)
        best: dict[str, Floats] = {}
        for column, term in enumerate(self._probes.terms[name] for name in names):
            if term.shades:
                credible[:, column] = self.share(term.lemma) >= LEAST_SHARE
            elif term.attribute in EXCLUSIVE and term.lemma != PLAIN:
                if term.attribute not in best:
                    best[term.attribute] = self._strengths(self._probes.of_attribute(term.attribute)).max(axis=1)
                credible[:, column] = strengths[:, column] > best[term.attribute] - OUTSHONE
        return credible

    def share(self, colour: str) -> Floats:
        """(photos,) how much of each palette could be called by this name."""
        shades = self._probes.terms[colour].shades
        if shades not in self._shares:
            self._shares[shades] = (self._closest(shades) * self._claims).sum(axis=1)
        return self._shares[shades]

    def could_be(self, colour: str) -> Flags:
        """(photos,) whether some colour of the palette might fairly be called so. Royal blue is a little purple."""
        return self._closest(self._probes.terms[colour].shades).max(axis=1) > FAIR

    def parted(self, colours: Sequence[str], chances: Floats) -> Floats:
        """Shares, when each palette colour takes just one name: the likeliest of those that could be its own."""
        bids = np.stack([self._closest(self._probes.terms[name].shades) for name in colours], axis=-1)
        won = (np.where(bids > ARGUABLE, np.sqrt(bids), 0) * chances[:, None]).argmax(axis=-1)
        return (self._photos.palettes[..., 3:] * (won[..., None] == np.arange(len(colours)))).sum(axis=1)

    def _strengths(self, names: Sequence[str]) -> Floats:
        return self._photos.vectors @ self._probes.directions[[self._probes.columns[name] for name in names]].T

    def _closest(self, shades: Sequence[str]) -> Floats:
        """(photos, palette colours)"""
        nothing = np.zeros(self._photos.palettes.shape[:2], np.float32)
        return np.maximum.reduce([nothing, *(self._closeness.get(shade, nothing) for shade in shades)])

    @cached_property
    def _claims(self) -> Floats:
        """Each palette colour's share, divided among the basic colours that could claim it."""
        basics = [term.shades for term in shipped().terms if term.shades]
        return self._photos.palettes[..., 3] / np.maximum(sum(map(self._closest, basics)), 1)

    @cached_property
    def _closeness(self) -> dict[str, Floats]:
        from modiste.vision.colour_names import closeness, shade_names

        palettes = self._photos.palettes
        used, found = palettes[..., 3] > 0, np.zeros((len(shade_names()), *palettes.shape[:2]), np.float32)
        found[:, used] = closeness(palettes[used][:, :3]).T
        return dict(zip(shade_names(), found, strict=True))
