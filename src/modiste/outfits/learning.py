"""From stored outfits to learned taste."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from modiste.arrays import Integers
from modiste.errors import InputError, NotLearnedError
from modiste.outfits.attributes import CATEGORIES, attribute_inputs, colour_waves
from modiste.outfits.composition_graph import CompositionGraph
from modiste.outfits.scorer import Scorer
from modiste.outfits.taste import Taste, piece_keys, split_keys
from modiste.progress import Progress
from modiste.records import LearnReport, Outfit, Skipped
from modiste.sources.folders import readable
from modiste.sources.outfits import Placed, read_outfit_file
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.outfits import read_outfits, store_outfits

RECIPE = 1
"""Raise this when training changes, so that `learn` trains again on the same outfits."""
MAX_PIECES = 30
LEAST_OUTFITS = 2


@dataclass(frozen=True)
class History:
    """Outfits, as rows of the distinct pieces in them."""

    keys: Integers
    outfits: list[Integers]
    periods: Integers

    @classmethod
    def of(cls, outfits: Sequence[Outfit], catalogue: Catalogue) -> "History":
        """Items that the library lacks are left out, and so is an outfit that this leaves with one piece."""
        keys, positions = piece_keys(catalogue), catalogue.positions
        known = [(outfit, [positions[id] for id in outfit.items if id in positions]) for outfit in outfits]
        usable = [(outfit, worn) for outfit, items in known if len(worn := list(dict.fromkeys(keys[items]))) > 1]
        if len(usable) < LEAST_OUTFITS:
            raise InputError(
                f"Learning needs {LEAST_OUTFITS} outfits that each hold two of this library's items, and there "
                f"{'is 1' if usable else 'are none'}. Give `modiste learn` a table with `outfit` and `item` columns."
            )
        distinct = np.unique(np.concatenate([worn for _, worn in usable]))
        periods = np.unique([_season(outfit.date) for outfit, _ in usable], return_inverse=True)[1]
        return cls(distinct, [np.searchsorted(distinct, worn) for _, worn in usable], periods)

    def signature(self, seed: int) -> str:
        arrays: list[ArrayLike] = [
            [RECIPE, seed],
            self.keys,
            self.periods,
            [len(outfit) for outfit in self.outfits],
            *self.outfits,
        ]
        return hashlib.sha256(np.concatenate(arrays).tobytes()).hexdigest()


def learn(
    folder: Folder,
    catalogue: Catalogue,
    kind: str,
    source: Path | Iterable[Outfit] | None,
    seed: int,
    progress: Progress,
) -> LearnReport:
    added, skipped = (0, []) if source is None else _store(folder, catalogue, source)
    with folder.reading() as db:
        history = History.of(read_outfits(db), catalogue)
    earlier = None
    with suppress(NotLearnedError):
        earlier = Taste.load(folder.path, kind)
    trained = earlier is None or earlier.signature != history.signature(seed)
    taste = fit(history, catalogue, kind, seed, progress) if trained or earlier is None else earlier
    if trained or not np.isin(piece_keys(catalogue), taste.keys).all():
        taste.covering(catalogue).save(folder.path)
    return LearnReport(added, len(history.outfits), len(history.keys), trained, tuple(skipped))


def fit(history: History, catalogue: Catalogue, kind: str, seed: int, progress: Progress) -> Taste:
    from modiste.outfits.training import train

    photos, categories = split_keys(history.keys)
    features, waves = catalogue.features.take(photos), colour_waves(np.random.default_rng(seed))
    maps = train(attribute_inputs(features, waves), categories, history.outfits, history.periods, seed, progress)
    scorer = Scorer(CompositionGraph.build(features.vectors, categories, history.outfits), maps, waves)
    held = np.concatenate([np.unique(categories[outfit]) for outfit in history.outfits])
    habits = np.bincount(held, minlength=len(CATEGORIES)) / len(history.outfits)
    return Taste(kind, history.signature(seed), scorer, habits, history.keys, scorer.pieces(features, categories))


def _store(folder: Folder, catalogue: Catalogue, source: Path | Iterable[Outfit]) -> tuple[int, list[Skipped]]:
    if isinstance(source, Path):
        (placed, skipped), name = read_outfit_file(source), readable(source.resolve())
    else:
        placed, skipped, name = (
            [Placed(o, (f"outfit {n}",) * len(o.items)) for n, o in enumerate(source, 1)],
            [],
            "Python",
        )
    kept = []
    for outfit, places in placed:
        known = {id for id in outfit.items if id in catalogue.positions}
        skipped += [
            Skipped(where, f"no item has the id {id!r}")
            for id, where in zip(outfit.items, places, strict=True)
            if id not in known
        ]
        if len(known) >= 2 and len(outfit.items) <= MAX_PIECES:
            kept.append(outfit)
        else:
            skipped.append(
                Skipped(
                    places[0] if places else name,
                    f"an outfit needs 2 to {MAX_PIECES} known items, and this has {len(known)}",
                )
            )
    if not kept:
        cause = f" ({skipped[0].where}: {skipped[0].reason})" if skipped else ""
        raise InputError(f"None of the outfits given holds two of this library's items{cause}.")
    with folder.writing() as db:
        return store_outfits(db, kept, name), skipped


def _season(date: str | None) -> str:
    """The half of the year, where the date says."""
    return "" if date is None else date[:4] + ("" if len(date) < 7 else "a" if date[5:7] <= "06" else "b")
