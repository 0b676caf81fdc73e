"""Words against photos: the image model, the vocabulary, and whatever `tune` has learned, as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiste.arrays import Flags, Floats, Integers, chance, chunks, log_chance, unit
from modiste.encoders.encoder import Encoder
from modiste.language.lemmas import lemma_among, words_of
from modiste.language.queries import HEX, WHOLE_ATTRIBUTES, named_terms
from modiste.search.adapters import Wording, clues
from modiste.search.evidence import EXCLUSIVE, Evidence, Probes
from modiste.search.long_texts import read_whole
from modiste.search.palettes import SAME_COLOUR, hex_gaps
from modiste.store.photos import Features

COMMONPLACE = ("a photo", "a texture", "a pattern", "fabric", "clothing", "a product")
DISCOUNT = 0.4
"""Some photos sit close to every text. Taking part of the commonplace out of a query stops them crowding in."""
LIKENESS, TERMS = 0.55, 0.6
"""Untuned, a score is these times the text's strength and its terms' log-probabilities. Scores are like log-odds."""
POSSIBLE = {"colour": -1.0, **dict.fromkeys(EXCLUSIVE, -0.3), "": -1.8}
"""The log-odds from which a photo is a fair answer to a term of each attribute, and of any other."""
FITS, FITS_WELL = 5.0, 8.5
"""The strength from which a photo answers a text that goes beyond the vocabulary, and one whose terms it half lacks."""


@dataclass(frozen=True, eq=False)
class Lens:
    """Scores and odds are (photos, texts). A photo's never depend on which other photos are there."""

    probes: Probes
    photos: Features
    wording: Wording | None = None

    def on(self, rows: Integers) -> "Lens":
        """The same lens on some of the photos."""
        wording = self.wording and replace(self.wording, sizes=self.sizes[rows])
        return Lens(self.probes, self.photos.take(rows, outlines=False), wording)

    @property
    def untuned(self) -> "Lens":
        return self._without_wording if self.wording else self

    @cached_property
    def _without_wording(self) -> "Lens":
        """Never this lens: one that held itself would keep its photos mapped long after its catalogue had gone."""
        return replace(self, wording=None)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.probes, self.photos)

    def read(self, texts: Sequence[str]) -> Floats:
        frame = self.wording.frame if self.wording else "{}"
        return read_whole(self.probes.encoder, texts, self.probes.vocabulary, frame)

    def scores(self, texts: Sequence[str], vectors: Floats) -> Floats:
        """For texts with no negation, and their `read`."""
        if self.wording:
            return self.channels(texts, vectors) @ self.wording.weights
        plain = distinctive(self.probes.encoder, vectors)
        return LIKENESS * self.probes.scale * (self.photos.vectors @ plain.T) + TERMS * self._terms(texts)

    def channels(self, texts: Sequence[str], vectors: Floats) -> Floats:
        """(photos, texts, 6): two of likeness and the terms, as untuned; then three that the wording gives."""
        wording, photos, scale = self.wording, self.photos.vectors, self.probes.scale
        assert wording is not None
        expected = wording.to_text @ wording.whitened(vectors).T
        used = [{lemma_among(word, wording.columns) for word in words_of(text)} - {None} for text in texts]
        lemmas, bag = _bag(used)
        rates = wording.rates[[wording.columns[lemma] for lemma in lemmas]]
        channels = (
            scale * (photos @ vectors.T),
            -scale * (photos @ wording.text_mean)[:, None],
            self._terms(texts),
            10 * (photos @ expected - wording.photo_mean @ expected) / self.sizes[:, :1],
            (log_chance(self.learned_odds(lemmas, wording.by_one)) - np.log(rates)) @ bag,
            wording.rates.sum() - self.sizes[:, 1:],
        )
        return np.stack(np.broadcast_arrays(*channels), axis=-1, dtype=np.float32)

    def odds(self, names: Sequence[str]) -> Floats:
        """That someone would use each term, palette colour or learned lemma of a photo."""
        odds = np.empty((len(self.photos.vectors), len(names)), np.float32)
        taught = np.array([self.wording is not None and name in self.wording.columns for name in names], np.bool_)
        odds[:, ~taught] = self.evidence.odds([name for name, own in zip(names, taught, strict=True) if not own])
        if self.wording:
            odds[:, taught] = self.learned_odds([n for n in names if n in self.wording.columns], self.wording.by_any)
        return odds

    def odds_of(self, phrase: str) -> Floats:
        """(photos,) that a photo shows what a negation rules out."""
        if HEX.fullmatch(phrase):
            return np.maximum(SAME_COLOUR - hex_gaps(self.photos.palettes, phrase), -2 * SAME_COLOUR) / 3
        names, others = named_terms(phrase, self.probes.vocabulary)
        general = [WHOLE_ATTRIBUTES.get(lemma_among(word, WHOLE_ATTRIBUTES) or "") for word in others]
        if not names and len(others) == 1:
            if general[0]:
                return self.evidence.odds_of_any(general[0])
            if self.wording and (lemma := lemma_among(others[0], self.wording.columns)):
                return self.odds([lemma])[:, 0]
        if not names or not all(general):
            return self.evidence.odds_towards(self.probes.towards(phrase))
        return self.odds(names).min(axis=1)

    def answers(self, text: str, vector: Floats) -> Flags:
        """(photos,) whether each is what the text asks for, and not merely the nearest thing."""
        names, others = named_terms(text, self.probes.vocabulary)
        least = [POSSIBLE.get(self.probes.terms[name].attribute, POSSIBLE[""]) for name in names]
        shown = self.evidence.credible(names) & (np.maximum(self.odds(names), self.evidence.odds(names)) > least)
        for column, name in enumerate(names):
            shown[:, column] &= self.evidence.could_be(name) if self.probes.terms[name].shades else True
        strength = self.probes.scale * (self.photos.vectors @ (vector - self.probes.neutral))
        fits = (strength > FITS) | (not others)
        if not names:
            return fits
        share = shown.mean(axis=1)
        return ((share > 0.5) & fits) | ((share > 0) & (strength > FITS_WELL))

    def untrained_odds(self, lemmas: Sequence[str], directions: Floats) -> Floats:
        """Of its term for a lemma that means one, and else of its own direction."""
        odds, meanings = self.evidence.odds_towards(directions), self.probes.vocabulary.meanings
        terms = [column for column, lemma in enumerate(lemmas) if lemma in meanings]
        odds[:, terms] = self.evidence.odds([meanings[lemmas[column]].lemma for column in terms])
        return odds

    def learned_odds(self, lemmas: Sequence[str], calibration: Floats) -> Floats:
        wording = self.wording
        assert wording is not None
        columns = [wording.columns[lemma] for lemma in lemmas]
        learned = (
            self.photos.vectors @ wording.to_lemmas[:, columns] - wording.photo_mean @ wording.to_lemmas[:, columns]
        )
        untrained = self.untrained_odds(lemmas, wording.directions[columns]) - wording.usual_odds[columns]
        terms = clues(learned, untrained, wording.rates[columns])
        return sum((weight * term for weight, term in zip(calibration, terms, strict=True)), np.zeros_like(learned))

    @cached_property
    def sizes(self) -> Floats:
        """(photos, 2): the length of each photo's expected text, and the number of lemmas expected in it."""
        wording = self.wording
        assert wording is not None
        sizes = [wording.sizes[: len(self.photos.vectors)]]
        for rows in chunks(np.arange(len(sizes[0]), len(self.photos.vectors)), 4096):
            part = Lens(self.probes, self.photos.take(rows, outlines=False), wording)
            length = np.linalg.norm((part.photos.vectors - wording.photo_mean) @ wording.to_text, axis=1)
            sizes.append(
                np.c_[length + 1e-9, chance(part.learned_odds(list(wording.columns), wording.by_one)).sum(axis=1)]
            )
        return np.concatenate(sizes, dtype=np.float32)

    def _terms(self, texts: Sequence[str]) -> Floats:
        names, bag = _bag([set(named_terms(text, self.probes.vocabulary)[0]) for text in texts])
        return log_chance(self.evidence.odds(names)) @ bag


def distinctive(encoder: Encoder, texts: Floats) -> Floats:
    return texts - DISCOUNT * encoder.read_prompts(COMMONPLACE).mean(axis=0)


def _bag(named: Sequence[set[str | None]] | Sequence[set[str]]) -> tuple[list[str], Floats]:
    """The names in any of some texts, and a (names, texts) array with columns of unit length."""
    names = sorted({name for own in named for name in own if name})
    return names, unit(np.array([[name in own for name in names] for own in named], np.float32)).T
