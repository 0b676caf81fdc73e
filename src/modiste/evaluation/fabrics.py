"""Search and captions on descriptions, untuned and tuned, beside their rivals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from modiste.arrays import Floats, Integers, chunks
from modiste.captions import describing
from modiste.captions.generated import tuned_generator
from modiste.encoders.spec import DEFAULT_GENERATOR
from modiste.errors import InputError
from modiste.evaluation.captions import KEYWORDS, caption_scores
from modiste.evaluation.invariance import invariance
from modiste.evaluation.negation import LEMMAS, commonest, negation_rates
from modiste.measures.intervals import mean_by_group
from modiste.measures.retrieval import Places
from modiste.progress import Progress
from modiste.records import Caption, Description, Evaluation
from modiste.search.ranking import Searcher
from modiste.search.tuned import Tuned
from modiste.store.items import read_items
from modiste.store.tunings import Tuning
from modiste.tuning.examples import Examples, match
from modiste.tuning.tuner import items_seen

METHODS = {
    "recall": ("cosine", "untuned", "tuned"),
    "negation": ("cosine", "untuned", "tuned"),
    "captions": ("commonest", "untuned", "tuned", "generative", "generative-tuned"),
    "invariance": ("untuned", "tuned"),
}
"""For each task. The generative ones take seconds a photo, and run only when they are named."""

Measures = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class FabricExamination:
    """Items are ranked among those that the descriptions name, and by their photos alone."""

    tuned: Tuned
    descriptions: Sequence[Description]
    unread: int
    """Rows that gave no description."""
    seed: int
    progress: Progress

    def run(self, tasks: Sequence[str], methods: Sequence[str]) -> Iterator[Evaluation]:
        known = list(dict.fromkeys(name for task in tasks for name in METHODS[task]))
        if unknown := [name for name in methods if name not in known]:
            raise InputError(
                f"{unknown[0]!r} is not a method for {' or '.join(tasks)}. Choose from {', '.join(known)}."
            )
        if not self.descriptions and (needy := [task for task in tasks if task != "invariance"]):
            raise InputError(f"To measure {needy[0]}, give a table with item and description columns.")
        for task in tasks:
            for method in METHODS[task]:
                if method in methods or not (methods or method.startswith("generative")):
                    yield from self._evaluations(task, method)

    def _evaluations(self, task: str, method: str) -> Iterator[Evaluation]:
        tuning, is_tuned = self.tuned.tuning, method in ("tuned", "generative-tuned")
        tuned = self.tuned if is_tuned else self._untuned
        seen = self.tuned.catalogue.ids[self._items if not self.descriptions else self._examples.owners]
        overlap = sum(map(set(items_seen(self.tuned)["final"]).__contains__, seen)) if method == "tuned" else 0
        blank = Evaluation(
            method,
            {},
            len(seen) + self._unanswered,
            self._unanswered,
            overlap,
            self.seed,
            self._model,
            task=task,
            subset=self._unanswered > 0,
        )
        if is_tuned and (tuning.adapter if method == "tuned" else tuning.captioner) is None:
            yield replace(blank, note=f"Run `modiste tune{'' if method == 'tuned' else ' --model'}` first.")
            return
        found = self._measures(task, method, tuned)
        for name, measures in found.items():
            groups = self._examples.owners if task == "recall" else None
            estimates = {
                key: mean_by_group(values, np.arange(len(values)) if groups is None else groups, self.seed)
                for key, values in measures.items()
            }
            yield replace(blank, task=name, measures=estimates)
        if not found:
            lacking = "two swatches, or two items with several photos" if task == "invariance" else "two fabric words"
            yield replace(blank, note=f"It needs {lacking}.")

    def _measures(self, task: str, method: str, tuned: Tuned) -> dict[str, Measures]:
        if task == "invariance":
            return {
                f"invariance to {k}": v for k, v in invariance(tuned, self._items, self.seed, self.progress).items()
            }
        examples, scores = self._examples, partial(self._scores, tuned, method == "cosine")
        if task == "captions":
            return {task: caption_scores(self._captions(tuned, method), examples, tuned.vocabulary)}
        if task == "negation":
            lemmas = commonest(examples, tuned.vocabulary.meanings, LEMMAS)
            return {task: negation_rates(scores, examples, lemmas)} if len(lemmas) > 1 else {}
        answers, parts = np.searchsorted(examples.items, examples.owners), []
        for rows in chunks(np.arange(len(answers)), 256):
            parts.append(Places.of(scores([examples.written[row] for row in rows]), answers[rows]))
            self.progress(f"Searching, {method}", int(rows[-1]) + 1, len(answers))
        return {task: Places(*np.hstack(parts)).recalls()}

    def _scores(self, tuned: Tuned, by_cosine: bool, texts: Sequence[str]) -> Floats:
        items = self._examples.items
        if by_cosine:
            return tuned.encoder.read(texts) @ tuned.photos.vectors[tuned.catalogue.photos[items]].T
        return np.stack([scored.scores[items] for scored in Searcher(tuned, use_facts=False).scored(texts, items)])

    def _captions(self, tuned: Tuned, method: str) -> list[Caption]:
        with tuned.folder.reading() as db:
            items = [replace(item, caption=None) for item in read_items(db, tuned.catalogue.ids[self._items].tolist())]
        if method == "commonest":
            words = commonest(self._examples, set().union(*self._examples.lemmas_by_item().values()), KEYWORDS)
            return [Caption(item.id, " ".join(words), tuple(words), method) for item in items]
        if not method.startswith("generative"):
            return list(describing.measured(tuned, items))
        captions = []
        for caption in describing.generated(tuned, items, tuned_generator(self.tuned) or DEFAULT_GENERATOR):
            captions.append(caption)
            self.progress(f"Captioning, {method}", len(captions), len(items))
        return captions

    @cached_property
    def _untuned(self) -> Tuned:
        return replace(self.tuned, tuning=Tuning())

    @cached_property
    def _examples(self) -> Examples:
        return match(self.descriptions, self.tuned.catalogue, self.tuned.vocabulary)[0]

    @property
    def _items(self) -> Integers:
        return self._examples.items if self.descriptions else np.arange(len(self.tuned.catalogue))

    @property
    def _unanswered(self) -> int:
        return self.unread + len(self.descriptions) - len(self._examples.texts) if self.descriptions else 0

    @property
    def _model(self) -> str:
        return self.tuned.folder.setting("model")["name"]
