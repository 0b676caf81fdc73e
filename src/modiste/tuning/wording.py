"""Fitting a `Wording`: ridge regressions from a photo's vector to what people wrote of it.

A contrastive map between the two sides has the freedom to learn each training item by heart, and does. These
regressions are closed-form, and the few weights that mix them are fitted on items that they have not seen.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from modiste.arrays import Flags, Floats, Integers, chance, unit
from modiste.search.adapters import Wording, clues
from modiste.search.lens import DISCOUNT, LIKENESS, TERMS, Lens
from modiste.store.catalogue import Catalogue
from modiste.tuning.examples import Examples

RIDGES = (24.0, 12.0, 6.0, 3.0, 1.5, 0.75)
"""Ever closer fits, in units of the photos' variance. Tuning stops where validation does."""
FOLDS = 4
FEWEST_USES, MOST_LEMMAS = 3, 1000
"""A lemma is learned if it is used of this many items."""
WHITENING = 0.01
MOST_PER_FOLD, MOST_ASKED = 256, 1024
"""Items and descriptions of each fold on which the mixing weights are fitted."""
UNTRAINED_CALIBRATION = np.array([0, 0.5, 1, 0, 0, 0])
UNTRAINED_WEIGHTS = np.array([LIKENESS, DISCOUNT * LIKENESS, TERMS, 0, 0, 0])
WEIGHT_BOUNDS = [(0.2, 1.0), (0.1, 0.8), (0.1, 1.5), (0, 3), (0, 1.5), (0, 1.5)]
"""The image model's own judgement always keeps a say, so descriptions that teach nothing change little."""


class WordingFit:
    """All that does not depend on the ridge's strength."""

    def __init__(
        self,
        lens: Lens,
        catalogue: Catalogue,
        examples: Examples,
        frame: str,
        read: Callable[[list[str]], Floats],
    ) -> None:
        """`read` gives the vectors of texts in the frame."""
        self._lens, self._examples, self._vectors = lens, examples, read(examples.texts)
        self._places = np.searchsorted(examples.items, examples.owners)
        further = catalogue.further[np.isin(catalogue.further[:, 0], examples.items)]
        self._main = catalogue.photos[examples.items]
        self._whose = np.r_[np.arange(len(self._main)), np.searchsorted(examples.items, further[:, 0])]
        self._photos = lens.photos.vectors[np.r_[self._main, further[:, 1]]]
        self._folds = np.unique(self._main, return_inverse=True)[1] % FOLDS

        forms = _forms(examples)
        columns = {lemma: column for column, lemma in enumerate(forms)}
        used = sparse.lil_array((len(examples.texts), len(forms)), dtype=np.float32)
        for row, tokens in enumerate(examples.tokens):
            used[row, sorted({columns[token.lemma] for token in tokens if token.lemma in columns})] = 1
        self._rates = self._by_item(used.tocsr()).toarray()

        width, text_mean = self._vectors.shape[1], self._vectors.mean(axis=0)
        centred = unit(self._vectors - text_mean)
        spreads, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        own = [lemma for lemma in forms if lemma not in lens.probes.vocabulary.meanings]
        directions = np.zeros((len(forms), width), np.float32)
        if own:
            vectors = read([forms[lemma] for lemma in own])
            directions[[columns[lemma] for lemma in own]] = lens.probes.scale * (vectors - lens.probes.neutral)
        self._untrained = lens.on(self._main).untrained_odds(list(forms), directions)
        self._blank = Wording(
            frame=frame,
            categories="\n".join(np.unique(catalogue.categories[examples.items])),
            words="".join(f"{lemma} {form}\n" for lemma, form in forms.items()),
            photo_mean=self._photos.mean(axis=0),
            text_mean=text_mean,
            whitening=(axes / np.sqrt(spreads.clip(0) + WHITENING)) @ axes.T,
            to_text=np.empty(0, np.float32),
            to_lemmas=np.empty(0, np.float32),
            directions=directions,
            usual_odds=self._untrained.mean(axis=0),
            rates=self._rates.mean(axis=0).clip(1e-4, 0.99),
            by_one=UNTRAINED_CALIBRATION,
            by_any=UNTRAINED_CALIBRATION,
            weights=UNTRAINED_WEIGHTS,
            sizes=np.empty((0, 2), np.float32),
        )
        surprise = (self._rates - self._blank.rates) / (self._rates.std(axis=0) + 0.01)
        targets = np.hstack([self._by_item(self._blank.whitened(self._vectors)), surprise])
        self._whole = self._regression(targets, np.ones(len(self._main), np.bool_))
        self._without = [self._regression(targets, self._folds != fold) for fold in range(FOLDS)]

    def fitted(self, ridge: float) -> Wording:
        blank, parts = self._blank, [regression(ridge) for regression in self._without]
        folds = [np.flatnonzero(self._folds == fold)[:MOST_PER_FOLD] for fold in range(FOLDS)]
        items = np.concatenate(folds)
        learned = np.vstack(
            [(self._photos[own] - part.photo_mean) @ part.to_lemmas for part, own in zip(parts, folds, strict=True)]
        )
        seen = np.stack(
            np.broadcast_arrays(*clues(learned, self._untrained[items] - blank.usual_odds, blank.rates)), -1
        )
        by_one, by_any = (_calibration(seen, said) for said in (self._rates[items], self._rates[items] > 0))
        trials = [
            self._asked(replace(part, by_one=by_one), own) for part, own in zip(parts, folds, strict=True) if len(own)
        ]
        return replace(self._whole(ridge), by_one=by_one, by_any=by_any, weights=_mixing_weights(trials))

    def _by_item(self, rows: Floats | sparse.csr_array) -> Any:
        """The mean over each item's descriptions."""
        shares = 1 / np.bincount(self._places)[self._places]
        return sparse.csr_array((shares, (self._places, np.arange(len(shares)))), dtype=np.float32) @ rows

    def _regression(self, targets: Floats, chosen: Flags) -> Callable[[float], Wording]:
        """From a ridge's strength to the maps that the chosen items give. An item's photos share one vote."""
        rows = chosen[self._whose]
        votes = (1 / np.bincount(self._whose)[self._whose][rows]).astype(np.float32)[:, None]
        mean = (votes * self._photos[rows]).sum(axis=0) / votes.sum()
        photos, width = self._photos[rows] - mean, len(mean)
        spreads, axes = np.linalg.eigh((votes * photos).T @ photos)
        along, variance = axes.T @ ((votes * photos).T @ targets[self._whose[rows]]), spreads.sum() / votes.sum() + 1e-9

        def solve(ridge: float) -> Wording:
            maps = ((axes / (spreads.clip(0) + ridge * variance)) @ along).astype(np.float32)
            return replace(self._blank, photo_mean=mean, to_text=maps[:, :width], to_lemmas=maps[:, width:])

        return solve

    def _asked(self, wording: Wording, items: Integers) -> tuple[Floats, Integers]:
        """The channels of these items for their own descriptions, and each description's item."""
        asked = np.flatnonzero(np.isin(self._places, items))
        asked = asked[:: 1 + len(asked) // MOST_ASKED]
        lens = Lens(self._lens.probes, self._lens.photos.take(self._main[items]), wording)
        channels = lens.channels([self._examples.texts[row] for row in asked], self._vectors[asked])
        return channels, np.searchsorted(items, self._places[asked])


def stopped(fit: WordingFit, merit: Callable[[Wording], float]) -> tuple[float, Wording]:
    """The last ridge that improved on the one before, and its wording."""
    best: tuple[float, float, Wording] | None = None
    for ridge in RIDGES:
        found = merit(wording := fit.fitted(ridge))
        if best and found <= best[0]:
            break
        best = found, ridge, wording
    assert best is not None
    return best[1:]


def _forms(examples: Examples) -> dict[str, str]:
    """The lemmas to learn, each with its commonest form."""
    written = defaultdict[str, Counter[str]](Counter)
    for token in chain.from_iterable(examples.tokens):
        written[token.lemma][token.type] += 1
    uses = Counter(lemma for held in examples.lemmas_by_item().values() for lemma in sorted(held))
    return {
        lemma: written[lemma].most_common(1)[0][0]
        for lemma, count in uses.most_common(MOST_LEMMAS)
        if count >= FEWEST_USES
    }


def _calibration(seen: Floats, said: Floats) -> Floats:
    """Logistic regression on shares, pulled towards the untrained evidence where there is little to go on."""
    seen, said = seen.reshape(-1, seen.shape[-1]).astype(np.float32), said.ravel().astype(np.float32)
    weights, pull = UNTRAINED_CALIBRATION.astype(np.float32), 5 * np.eye(seen.shape[1])
    for step in range(10):
        expected = chance(seen @ weights)
        slope = seen.T @ (expected - said) + pull @ (weights - UNTRAINED_CALIBRATION)
        curve = (seen * (expected * (1 - expected))[:, None]).T @ seen + pull
        weights = weights - (np.linalg.solve(curve, slope) * (0.5 if step < 5 else 1)).astype(np.float32)
    return weights


def _mixing_weights(trials: list[tuple[Floats, Integers]]) -> Floats:
    """Those under which each description most probably picks its own item."""
    count = sum(len(answers) for _, answers in trials)

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = 2 * np.square(weights - UNTRAINED_WEIGHTS).sum(), 4 * (weights - UNTRAINED_WEIGHTS)
        for channels, answers in trials:
            logs, asked = log_softmax(channels @ weights.astype(np.float32), axis=0), np.arange(len(answers))
            total -= logs[answers, asked].sum()
            slope = slope + np.tensordot(np.exp(logs), channels, 2) - channels[answers, asked].sum(axis=0)
        return float(total) / count, slope / count

    found = minimize(loss, UNTRAINED_WEIGHTS, jac=True, bounds=WEIGHT_BOUNDS, options={"maxiter": 30, "ftol": 1e-5})
    return found.x.astype(np.float32)
