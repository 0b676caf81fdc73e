"""One run of `tune`: fit, compare with the model in force on held-out items, and keep the better."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modiste.files import write_atomically
from modiste.progress import Progress
from modiste.records import Description, TuneReport
from modiste.search.adapters import Metric, Wording
from modiste.search.tuned import Tuned, adapter_path
from modiste.store.bundles import save_bundle
from modiste.store.folder import Folder
from modiste.store.tunings import new_part, part_path, pop_tuning, push_tuning, sweep
from modiste.tuning.examples import match, split
from modiste.tuning.trials import Outcome, Trials

MARGIN = 0.005
"""Of mean reciprocal rank: a smaller change is no change."""
SEEN_FILE = "items.json"


class Standing(NamedTuple):
    """A model's adapters as validation saw them, and where they put the validation items."""

    wording: Wording | None
    steady: Metric | None
    by_words: Outcome
    by_views: Outcome | None

    def figures(self) -> dict[str, float]:
        found = self.by_words.places.recalls() | (
            {"drape recall@1": self.by_views.places.within(1)} if self.by_views else {}
        )
        return {name: round(float(values.mean()), 4) for name, values in found.items()}


@contextmanager
def tuning(folder: Folder) -> Iterator[None]:
    """One at a time. Whatever a run leaves unnamed, by failing or being killed, is cleared away."""
    with folder.job("tune"):
        try:
            yield
        finally:
            sweep(folder)


def undo(folder: Folder) -> bool:
    with tuning(folder):
        return pop_tuning(folder)


def tune_search(
    tuned: Tuned, descriptions: Sequence[Description], deep_minutes: float | None, seed: int, progress: Progress
) -> TuneReport:
    everything, skipped = match(descriptions, tuned.catalogue, tuned.vocabulary)
    seen = items_seen(tuned)
    training, validation = split(everything, tuned.catalogue, set(seen["trial"]), seed)
    trials, trial = Trials(tuned, everything, training, validation, progress), replace(tuned, trial=True)
    old = start = _standing(trials, trial.lens.wording, trial.steady)
    if deep_minutes is not None:
        from modiste.tuning.deep import tune_towers

        towers = tune_towers(tuned, training, validation, deep_minutes, seed, progress)
        trials = replace(trials, tuned=replace(tuned, tuning=tuned.tuning._replace(towers=towers, adapter=None)))
        trials.tuned.catch_up(progress)
        start = _standing(trials, None, None)

    ridge, wording = trials.fit_wording()
    fitted = _standing(trials, wording, trials.fit_steady())
    reworded, steadied = _gain(fitted.by_words, start.by_words) > 0, _gain(fitted.by_views, start.by_views) > 0
    words, views = fitted if reworded else start, fitted if steadied else start
    new = Standing(words.wording, views.steady, words.by_words, views.by_views)
    gains = _gain(new.by_words, old.by_words), _gain(new.by_views, old.by_views)
    improved = tuple(
        name for name, gain in zip(("words", "photos"), gains, strict=True) if gain > 0 and min(gains) >= 0
    )
    if improved:
        # Towers and adapters that are carried over bring along what they have seen.
        carried = deep_minutes is None and (tuned.tuning.towers or not reworded)
        learned = {"trial": training, "final": everything} if reworded or deep_minutes is not None else {}
        seen = {name: ids if carried else [] for name, ids in seen.items()}
        seen |= {name: sorted({*seen[name], *tuned.catalogue.ids[own.items]}) for name, own in learned.items()}
        _adopt(trials.tuned, new, trials.final_wording(ridge) if reworded else trials.tuned.lens.wording, seen)
    trials.memory.save()
    return TuneReport(
        descriptions=len(everything.texts),
        items=len(everything.items),
        validation_items=len(validation.items),
        before=old.figures(),
        after=(new if improved or deep_minutes is not None else fitted).figures(),
        improved=improved,
        skipped=tuple(skipped),
    )


def items_seen(tuned: Tuned) -> dict[str, list[str]]:
    """The ids whose descriptions the `trial` and the `final` model in force have learned from."""
    if tuned.tuning.adapter and (path := part_path(tuned.folder, tuned.tuning.adapter) / SEEN_FILE).exists():
        return json.loads(path.read_bytes())
    return {"trial": [], "final": []}


def _standing(trials: Trials, wording: Wording | None, steady: Metric | None) -> Standing:
    return Standing(wording, steady, trials.by_words(wording), trials.by_views(steady))


def _gain(new: Outcome | None, old: Outcome | None) -> int:
    """1, 0 or -1. A change must pass its standard error over items, or luck would decide."""
    if new is None or old is None:
        return 0
    items = np.unique(new.answers, return_inverse=True)[1]
    changes = np.bincount(items, new.places.reciprocal() - old.places.reciprocal()) / np.bincount(items)
    return int(np.sign(changes.mean())) * (abs(changes.mean()) > max(MARGIN, changes.std() / np.sqrt(len(changes))))


def _adopt(tuned: Tuned, trial: Standing, wording: Wording | None, seen: dict[str, list[str]]) -> None:
    part = new_part(tuned.folder, "adapter")
    parts = {("wording", True): trial.wording, ("wording", False): wording}
    for (name, is_trial), bundle in (parts | {("steady", flag): trial.steady for flag in (True, False)}).items():
        if bundle is not None:
            save_bundle(adapter_path(part, name, is_trial), bundle)
    write_atomically(part / SEEN_FILE, json.dumps(seen).encode())
    push_tuning(tuned.folder, tuned.tuning._replace(adapter=part.name))
