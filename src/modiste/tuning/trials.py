"""Fitting adapters to one pair of towers, and trying any adapter on the validation items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from modiste.arrays import Floats, Integers
from modiste.measures.retrieval import Places
from modiste.progress import Progress, silent
from modiste.records import Category
from modiste.search.adapters import Metric, Wording
from modiste.search.lens import Lens
from modiste.search.likeness import cosines
from modiste.search.long_texts import read_whole
from modiste.search.tuned import Tuned
from modiste.store.tunings import part_path
from modiste.swatches.drapes import FOR_TUNING
from modiste.tuning.examples import MOST_VALIDATED, Examples
from modiste.tuning.memory import Memory
from modiste.tuning.views import View, encode_views, spread_over, steady_metric
from modiste.tuning.wording import WordingFit, stopped

SWATCH_FRAME = "a close-up photo of a texture: {}"
MOSTLY = 0.8
"""The share of swatches among the described items from which that frame is used."""
CROWDED = 100
"""Fewer validation items than this are ranked among undescribed items too."""
TRAINING_VIEWS, VALIDATION_VIEWS = 240, 120


class Outcome(NamedTuple):
    places: Places
    answers: Integers
    """Each query's. Queries with one answer rise and fall together."""


@dataclass(frozen=True, eq=False)
class Trials:
    tuned: Tuned
    """Its towers are the ones in use. Its adapters are not."""
    everything: Examples
    training: Examples
    validation: Examples
    progress: Progress

    def by_words(self, wording: Wording | None) -> Outcome:
        return Outcome(Places.of(self._scores(wording), self._answers), self._answers)

    def by_views(self, steady: Metric | None) -> Outcome | None:
        """Views of the validation swatches, each sought among all swatches. None if there are none."""
        catalogue = self.tuned.catalogue
        views = spread_over(self._swatches(self.validation.items), FOR_TUNING, VALIDATION_VIEWS)
        if not views:
            return None
        gallery = self._swatches(np.arange(len(catalogue)))
        alike = cosines(self._seen(views), self.tuned.photos.vectors[gallery], steady)
        answers = np.searchsorted(gallery, [view.photo for view in views])
        return Outcome(Places.of(alike, answers), answers)

    def fit_wording(self) -> tuple[float, Wording]:
        """On the training items, with the ridge at which validation stopped it."""

        def merit(wording: Wording) -> float:
            logs = log_softmax(self._scores(wording), axis=1)
            return float(logs[np.arange(len(logs)), self._answers].mean())

        return stopped(self._fit(self.training), merit)

    def final_wording(self, ridge: float) -> Wording:
        """On all items."""
        wording = self._fit(self.everything).fitted(ridge)
        return replace(wording, sizes=replace(self._lens, wording=wording).sizes)

    def fit_steady(self) -> Metric | None:
        """From swatches outside validation, described or not: their drapes, and their own further photos."""
        catalogue, vectors = self.tuned.catalogue, self.tuned.photos.vectors
        free = np.flatnonzero(~np.isin(catalogue.photos, catalogue.photos[self.validation.items]))
        swatches = np.random.default_rng(0).permutation(self._swatches(free))
        if not (views := spread_over(swatches, FOR_TUNING, TRAINING_VIEWS)):
            return None
        owners, further = catalogue.further[np.isin(catalogue.photos[catalogue.further[:, 0]], swatches)].T
        draped = self._seen(views) - vectors[[view.photo for view in views]]
        shifts = np.vstack([draped, vectors[further] - vectors[catalogue.photos[owners]]])
        return steady_metric(shifts, vectors[swatches].mean(axis=0))

    @cached_property
    def memory(self) -> Memory:
        return Memory(
            part_path(self.tuned.folder, self.tuned.tuning.towers or "")
            / f"examples-{self.tuned.base().spec.checkpoint.fingerprint}.safetensors",
            self.progress,
        )

    @cached_property
    def _lens(self) -> Lens:
        return Lens(self.tuned.probes, self.tuned.photos)

    @cached_property
    def _gallery(self) -> Integers:
        catalogue, items = self.tuned.catalogue, self.validation.items
        alike = np.isin(catalogue.categories, catalogue.categories[items])
        strangers = np.flatnonzero(alike & ~np.isin(catalogue.photos, catalogue.photos[self.everything.items]))
        return np.union1d(items, strangers[: MOST_VALIDATED - len(items)] if len(items) < CROWDED else items)

    @property
    def _answers(self) -> Integers:
        return np.searchsorted(self._gallery, self.validation.owners)

    def _scores(self, wording: Wording | None) -> Floats:
        """(validation descriptions, gallery)"""
        photos = self.tuned.photos.take(self.tuned.catalogue.photos[self._gallery])
        lens = Lens(self.tuned.probes, photos, wording and wording.unsized())
        texts = self.validation.texts
        return lens.scores(texts, self._read(texts, wording.frame if wording else "{}")).T

    def _fit(self, examples: Examples) -> WordingFit:
        catalogue = self.tuned.catalogue
        frame = (
            SWATCH_FRAME if (catalogue.categories[self.everything.items] == Category.FABRIC).mean() > MOSTLY else "{}"
        )
        return WordingFit(self._lens, catalogue, examples, frame, lambda texts: self._read(texts, frame))

    def _read(self, texts: Sequence[str], frame: str) -> Floats:
        def read(new: list[int]) -> Floats:
            return read_whole(self.tuned.encoder, [texts[n] for n in new], self.tuned.vocabulary, frame)

        return self.memory.recall("Reading descriptions", [frame.format(text) for text in texts], read)

    def _seen(self, views: Sequence[View]) -> Floats:
        def encode(new: list[int]) -> Floats:
            return encode_views(self.tuned.folder, self.tuned.encoder, [views[n] for n in new], silent)

        return self.memory.recall("Draping swatches", [f"\0{view}" for view in views], encode)

    def _swatches(self, items: Integers) -> Integers:
        """The main photos of those that are fabrics."""
        catalogue = self.tuned.catalogue
        return np.unique(catalogue.photos[items[catalogue.categories[items] == Category.FABRIC]])
