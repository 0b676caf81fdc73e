"""What `learn` leaves in the library, and the scorers made from it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers, chunks, places_in
from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, NotLearnedError
from modiste.outfits.instinct import Instinct
from modiste.outfits.learned_taste import LearnedTaste
from modiste.outfits.paper_taste import PaperTaste
from modiste.outfits.scorer import Pieces, Scorer, Taste, Voice, joined
from modiste.partition.attributes import CATEGORIES
from modiste.partition.shots import Shots, shot_keys
from modiste.records import Category, Method
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder

HALF_TRUST = 150
"""The number of outfits at which learned taste and instinct have an equal say."""
LEAST_INSTINCT = 0.15
BORROWED_WORTH = 500
"""Taste from another library counts for at most this many of a library's own outfits."""
INSTINCTIVE_HABITS = {Category.BAG: 0.6, Category.OUTERWEAR: 0.3, Category.JEWELLERY: 0.3, Category.ACCESSORY: 0.1}
ITEMS_AT_ONCE = 8192
MOST_LATER = 50_000


@dataclass(frozen=True)
class Lesson:
    """A taste, with the library's items ready for it."""

    taste: Taste
    kind: str
    """The fingerprint of the model whose vectors it was made with."""
    signature: str
    """Of all that it was learned from."""
    outfits: int
    habits: Floats
    """(categories,) the share of those outfits that hold each category."""
    keys: Integers
    """Sorted: the `shot_keys` of `pieces`."""
    pieces: Mapping[str, NDArray[Any]]

    def pieces_for(self, keys: Integers, shots: Callable[[Integers], Shots]) -> Pieces:
        """A row per key. Items added or recategorised since it was saved are worked out now."""
        places, held = places_in(self.keys, keys)
        if held.all() and self.pieces:
            return {name: column.take(places, axis=0) for name, column in self.pieces.items()}
        known, later = self._later[0]
        if len(unseen := np.setdiff1d(keys[~held], known)):
            fresh = [self.taste.prepare(shots(some)) for some in chunks(unseen, ITEMS_AT_ONCE)]
            order = (every := np.r_[known, unseen]).argsort()
            known = every[order]
            later = {name: column[order] for name, column in joined([later, *fresh] if later else fresh).items()}
            self._later[0] = (known, later) if len(known) <= MOST_LATER else (known[:0], {})
        pieces = {name: column.take(places_in(known, keys)[0], axis=0) for name, column in later.items()}
        for name, column in self.pieces.items():
            pieces[name][held] = column[places[held]]
        return pieces

    @cached_property
    def _later(self) -> list[tuple[Integers, Pieces]]:
        """Those that have been worked out since, so that a server does each once."""
        return [(self.keys[:0], {})]


@dataclass(frozen=True)
class InstinctLesson(Lesson):
    taste: Instinct


@dataclass(frozen=True)
class LearnedLesson(Lesson):
    taste: LearnedTaste

    def portable(self) -> Self:
        return replace(self, taste=self.taste.without_precedents(), keys=self.keys[:0], pieces={})


@dataclass(frozen=True)
class PaperLesson(Lesson):
    taste: PaperTaste


L = TypeVar("L", bound=Lesson)


Memory = dict[str, tuple[object, Any]]
"""Lessons that have been read, by name, each with its file's stamp. It outlasts a catalogue."""


class Schooling(NamedTuple):
    scorer: Scorer
    habits: Floats


class Shelf:
    """The library's `learned` folder. All of it can be made again, but for a borrowed taste."""

    def __init__(self, folder: Folder, catalogue: Catalogue, encoder: Callable[[], Encoder], memory: "Memory") -> None:
        self._memory = memory
        self.folder, self.catalogue, self.encoder = folder, catalogue, encoder
        self.kind: str = folder.setting("model")["fingerprint"]

    @cached_property
    def keys(self) -> Integers:
        return shot_keys(self.catalogue)

    def path(self, name: str) -> Path:
        return lesson_path(self.folder, name)

    def shots(self, keys: Integers) -> Shots:
        return Shots.stored(self.folder, self.catalogue, keys)

    def load(self, name: str, kind: type[L]) -> L | None:
        if not self.path(name).exists():
            return None
        remedy = {"paper": "learn --method paper", "borrowed": "learn --taste FILE"}.get(name, "learn")
        try:
            lesson = load_bundle(self.path(name), kind)
        except DamagedBundleError:
            raise NotLearnedError(f"{self.path(name)} cannot be read. Make it again with `modiste {remedy}`.") from None
        if lesson.kind != self.kind:
            raise NotLearnedError(f"{self.path(name)} is from another model. Make it again with `modiste {remedy}`.")
        return lesson

    def ready(self, name: str, kind: type[L]) -> L | None:
        """As `load`, from memory while its file stays the same."""
        state = self.kind, stamp(self.folder).get(name)
        if self._memory.get(name, (None,))[0] != state:
            self._memory[name] = state, self.load(name, kind)
        return self._memory[name][1]

    def signature(self) -> str:
        """Of all that the default method has been taught."""
        lessons = (self.ready(name, LearnedLesson) for name in ("default", "borrowed"))
        return " ".join([self.kind, *(lesson.signature for lesson in lessons if lesson)])

    def save(self, name: str, lesson: Lesson) -> None:
        """With every present item ready, so that scoring has nothing to work out."""
        keys = np.unique(self.keys)
        save_bundle(self.path(name), replace(lesson, keys=keys, pieces=lesson.pieces_for(keys, self.shots)))

    def fresh_instinct(self) -> InstinctLesson:
        return self.catalogue.whole.kept("instinct", self.kind, lambda: self._instinct_of(self.catalogue.whole))

    def _instinct_of(self, catalogue: Catalogue) -> InstinctLesson:
        wearable, keys = ~catalogue.having("categories", [Category.FABRIC, Category.OTHER]), shot_keys(catalogue)
        keys = np.unique(keys[wearable] if wearable.any() else keys)
        sample = np.sort(np.random.default_rng(0).permutation(keys)[:ITEMS_AT_ONCE])
        habits = np.array([INSTINCTIVE_HABITS.get(category, 0) for category in CATEGORIES])
        return InstinctLesson(Instinct.of(self.shots(sample), self.encoder()), self.kind, "", 0, habits, keys[:0], {})

    def schooling(self, method: Method) -> Schooling:
        if not len(self.catalogue):
            raise InputError("This library has no items. Add some with `modiste add`.")
        if method is Method.DEFAULT:
            return self.blend(self.ready("default", LearnedLesson), self.ready("borrowed", LearnedLesson))
        if (paper := self.ready("paper", PaperLesson)) is None:
            raise NotLearnedError(
                "The paper's method has not been learned here. Run `modiste learn --method paper`.", "method"
            )
        return Schooling(Scorer([self.voice(1, paper)], by_spread=True), paper.habits)

    def blend(self, own: LearnedLesson | None, borrowed: LearnedLesson | None = None) -> Schooling:
        """Instinct, giving way to learned taste as outfits arrive."""
        instinct = self.ready("instinct", InstinctLesson) or self.fresh_instinct()
        worth = [(own, own.outfits)] if own else []
        worth += [(borrowed, min(borrowed.outfits, BORROWED_WORTH))] if borrowed else []
        total = HALF_TRUST + sum(outfits for _, outfits in worth)
        voices = [self.voice(outfits / total, lesson) for lesson, outfits in worth]
        voices.append(self.voice(max(HALF_TRUST / total, LEAST_INSTINCT), instinct))
        # A few outfits say far more about what a look is made of than about what goes with what.
        habits = np.average([instinct.habits, *(lesson.habits for lesson, _ in worth)], 0, [10, *(n for _, n in worth)])
        return Schooling(Scorer(voices), habits)

    def voice(self, weight: float, lesson: Lesson) -> Voice:
        return Voice(weight, lesson.taste, lesson.pieces_for(self.keys, self.shots))


def lesson_path(folder: Folder, name: str) -> Path:
    return folder.path / "learned" / f"{name}.safetensors"


def stamp(folder: Folder) -> dict[str, tuple[int, int]]:
    """For each lesson that is there, something that changes whenever it does."""
    found = {}
    for name in ("instinct", "default", "borrowed", "paper"):
        with suppress(FileNotFoundError):
            status = lesson_path(folder, name).stat()
            found[name] = status.st_mtime_ns, status.st_ino
    return found
