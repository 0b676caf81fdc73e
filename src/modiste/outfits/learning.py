"""From stored outfits to lessons."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from modiste.arrays import Integers
from modiste.errors import InputError, NotLearnedError
from modiste.outfits.history import History
from modiste.outfits.learned_taste import LearnedTaste
from modiste.outfits.lessons import InstinctLesson, L, LearnedLesson, PaperLesson, Shelf
from modiste.outfits.paper_taste import PaperTaste, embed
from modiste.partition.attributes import CATEGORIES
from modiste.partition.erasure import Recoloured
from modiste.partition.pixel_encoders import framed
from modiste.partition.recolouring import recolour
from modiste.partition.shots import Shots
from modiste.progress import Progress, silent
from modiste.records import Category, LearnReport, Method
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.store.outfits import read_outfits

RECIPE = 1
"""Raise this when training changes, so that `learn` trains again on the same outfits."""
DEFAULT_MINUTES = 10.0
MOST_PICTURES = 20_000
"""The most of one category's items that the paper's network trains on: 1.3 GB of pixels."""

log = logging.getLogger(__name__)


def learn(shelf: Shelf, method: Method, seed: int, minutes: float | None, progress: Progress) -> LearnReport:
    """Bring a method's lesson up to date with the stored outfits."""
    with shelf.folder.job("learn"):
        if (history := _history(shelf)) is None:
            raise InputError(
                "There are no outfits to learn from. Give `modiste learn` a table with `outfit` and `item` columns, "
                "or approve some looks. `modiste compose` works without any."
            )
        if method is Method.PAPER:
            return _learn_paper(shelf, history, seed, minutes, progress)
        return _learn_default(shelf, history, seed, progress)


def unlearn(shelf: Shelf, progress: Progress) -> None:
    """After outfits are taken out, learn again whatever had been learned from them."""
    with shelf.folder.job("learn"):
        history = _history(shelf)
        for name in ("default", "paper"):
            if history is None:
                shelf.path(name).unlink(missing_ok=True)
            elif shelf.path(name).exists() and name == "default":
                _learn_default(shelf, history, 0, progress)
            elif shelf.path(name).exists():
                _learn_paper(shelf, history, None, None, progress)


def export_taste(shelf: Shelf, path: Path) -> None:
    if (lesson := shelf.load("default", LearnedLesson)) is None:
        raise NotLearnedError("This library has learned no outfits, so it has no taste to export.")
    save_bundle(path, lesson.portable())


def borrow_taste(shelf: Shelf, path: Path) -> LearnReport:
    try:
        lesson = load_bundle(path, LearnedLesson).portable()
        if lesson.kind != shelf.kind:
            raise InputError(f"The taste in {path} was learned with another image model than this library's.")
        lesson.taste.terms(
            lesson.taste.prepare(shelf.shots(shelf.keys[:1])), *np.zeros((2, len(shelf.keys[:1])), np.intp)
        )
    except (DamagedBundleError, ValueError, IndexError):
        raise InputError(f"{path} is not a taste written by `modiste export --taste`.") from None
    with shelf.folder.job("learn"):
        shelf.save("borrowed", lesson)
    return LearnReport(0, lesson.outfits, len(lesson.taste.graph.wears), trained=True)


def fit_default(
    shelf: Shelf, history: History, seed: int, progress: Progress = silent, independent: bool = True
) -> LearnedLesson:

    def recoloured(shots: Shots, keys: Integers) -> Recoloured:
        return recolour(shots, keys, shelf.encoder(), shelf.path(f"recoloured-{shelf.kind}"), progress)

    taste = LearnedTaste.fit(history, shelf.shots, recoloured, seed, progress, independent)
    signature = history.signature(RECIPE, seed)
    return LearnedLesson(taste, shelf.kind, signature, len(history.outfits), history.habits, history.keys[:0], {})


def recount_paper(shelf: Shelf, lesson: PaperLesson, history: History, seed: int) -> PaperLesson:
    """The paper's graph and map for other outfits, on an embedding that is already trained."""
    keys = np.unique(shelf.keys)
    embedded = lesson.pieces_for(keys, shelf.shots)
    taste = PaperTaste.fit(lesson.taste.encoders, embedded, keys, history, seed)
    return replace(
        lesson,
        taste=taste,
        outfits=len(history.outfits),
        habits=history.habits,
        keys=keys,
        pieces=taste.placed(embedded),
    )


def _learn_default(shelf: Shelf, history: History, seed: int, progress: Progress) -> LearnReport:
    earlier = _readable(shelf, "default", LearnedLesson)
    current = earlier if earlier and earlier.signature == history.signature(RECIPE, seed) else None
    instinct = _readable(shelf, "instinct", InstinctLesson) if current else None
    if not (current and instinct and np.isin(shelf.keys, current.keys).all()):
        lesson = current or fit_default(shelf, history, seed, progress)
        shelf.save("instinct", instinct or shelf.fresh_instinct())
        shelf.save("default", lesson)
    return LearnReport(0, len(history.outfits), len(history.keys), trained=current is None)


def _learn_paper(
    shelf: Shelf, history: History, seed: int | None, minutes: float | None, progress: Progress
) -> LearnReport:
    """With no `minutes`, a network that is trained stays as it is, and one that is not gets the default."""
    from modiste.partition.pixel_training import Trainee

    earlier, keys = _readable(shelf, "paper", PaperLesson), np.unique(shelf.keys)
    groups = {category: keys[keys % len(CATEGORIES) == code] for code, category in enumerate(CATEGORIES)}
    groups = {c: own for c, own in groups.items() if len(own) and c not in (Category.FABRIC, Category.OTHER)}
    if not groups:
        raise InputError("The paper's method needs garments, and this library has only fabrics and other things.")
    roots = sum(len(own) ** 0.5 for own in groups.values())
    encoders, losses = {}, {}
    for done, (category, own) in enumerate(groups.items()):
        progress("Training networks", done, len(groups))
        trainee = Trainee.open(shelf.path(f"networks/{category}"), seed)
        seconds = 60 * (minutes or DEFAULT_MINUTES) * len(own) ** 0.5 / roots
        finished = minutes is None and earlier and category in earlier.taste.encoders and trainee.snapshot.steps
        if not finished and trainee.wants_more(len(own), seconds):
            shots = shelf.shots(np.random.default_rng(0).permutation(own)[:MOST_PICTURES])
            trainee.train(np.stack([framed(shots, row) for row in range(len(shots))]), shots.features.palettes, seconds)
        encoders[str(category)], snapshot = trainee.encoders(), trainee.snapshot
        losses[str(category)] = {**snapshot.losses, "steps": snapshot.steps, "seconds": snapshot.seconds}
        seed = snapshot.seed
    progress("Training networks", len(groups), len(groups))

    networks = f"{seed} {[own['steps'] for own in losses.values()]}"
    signature = f"{networks}/{history.signature(RECIPE, *keys.tolist())}"
    trained = earlier is None or earlier.signature != signature
    if trained:
        same_networks = earlier and earlier.signature.startswith(f"{networks}/")
        embedded = (
            earlier.pieces_for(keys, shelf.shots) if earlier and same_networks else embed(encoders, shelf.shots(keys))
        )
        taste = PaperTaste.fit(encoders, embedded, keys, history, seed or 0)
        lesson = PaperLesson(
            taste, shelf.kind, signature, len(history.outfits), history.habits, keys, taste.placed(embedded)
        )
        shelf.save("paper", lesson)
    return LearnReport(0, len(history.outfits), len(history.keys), trained, losses=losses)


def _history(shelf: Shelf) -> History | None:
    with shelf.folder.reading() as db:
        return History.of(read_outfits(db), shelf.catalogue)


def _readable(shelf: Shelf, name: str, kind: type[L]) -> L | None:
    with suppress(NotLearnedError):
        return shelf.load(name, kind)
    return None
