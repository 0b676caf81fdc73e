"""A library as it is searched: with its own vocabulary, and with the tuning that is in force."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from modiste.arrays import Floats, Integers, Pixels
from modiste.encoders.encoder import Encoder, cores
from modiste.errors import LibraryError
from modiste.language.vocabulary import Vocabulary, read_vocabulary, shipped
from modiste.progress import Progress, silent
from modiste.records import Category
from modiste.search import index as indexing
from modiste.search.adapters import Metric, Wording
from modiste.search.evidence import Probes
from modiste.search.findings import Finding, findings
from modiste.search.index import IndexFile
from modiste.search.lens import Lens
from modiste.store.bundles import DamagedBundleError, load_bundle
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.growing_array import caught_up, gather, held_rows
from modiste.store.photos import Analysis, Features, array_path, read_picture
from modiste.store.tunings import Tuning, part_path

T = TypeVar("T")
VOCABULARY_FILE = "vocabulary.toml"
_LOADED = ("vocabulary", "encoder", "probes", "wording", "steady")
"""What does not depend on the catalogue."""


@dataclass(frozen=True, eq=False)
class Tuned:
    """One moment's view, like the catalogue's. Each part is loaded when it is first needed."""

    folder: Folder
    catalogue: Catalogue
    base: Callable[[], Encoder]
    tuning: Tuning
    trial: bool = False
    """Use the adapters as they were before they had seen their validation items."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        path = self.folder.path / VOCABULARY_FILE
        return read_vocabulary(path if path.exists() else None)

    @cached_property
    def encoder(self) -> Encoder:
        if self.tuning.towers is None:
            return self.base()
        if not (part_path(self.folder, self.tuning.towers) / "spec.json").exists():
            raise self.damaged(self.tuning.towers)
        return Encoder(part_path(self.folder, self.tuning.towers))

    @cached_property
    def photos(self) -> Features:
        features = self.catalogue.features
        return features._replace(vectors=self.catch_up()) if self.tuning.towers else features

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.encoder, self.vocabulary)

    @cached_property
    def lens(self) -> Lens:
        return Lens(self.probes, self.photos, self.wording)

    @cached_property
    def wording(self) -> Wording | None:
        return self.adapter("wording", Wording)

    @cached_property
    def steady(self) -> Metric | None:
        return self.adapter("steady", Metric)

    def following(self, catalogue: Catalogue) -> "Tuned":
        """On a later catalogue with the same model, keeping all that has been loaded and still holds."""
        later, kept = replace(self, catalogue=catalogue), [*_LOADED, "index_file"]
        if len(catalogue.features.vectors) == len(self.catalogue.features.vectors):
            kept += ["photos", "lens"]
        vars(later).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return later

    def narrowed(self, items: Integers) -> "Tuned":
        """On some items alone, given in rising order, with their photos read and numbered afresh."""
        part = self.catalogue.take(items)
        rows, places = np.unique(np.r_[part.photos, part.further[:, 1]], return_inverse=True)
        return self._on(part, rows, places[: len(part)], np.c_[part.further[:, 0], places[len(part) :]])

    def on_photos(self, rows: Integers) -> "Tuned":
        """On some photos alone, each as if it were an item."""
        stand_ins = replace(self.catalogue.take(np.zeros(len(rows), np.intp)), part_of=None, within=None)
        return self._on(stand_ins, rows, np.arange(len(rows)), stand_ins.further[:0])

    def _on(self, part: Catalogue, rows: Integers, photos: Integers, further: Integers) -> "Tuned":
        lens = self.lens.on(rows)
        part = replace(part, columns={**part.columns, "photos": photos}, further=further, features=lens.photos)
        narrow, loaded = replace(self, catalogue=part), {name: getattr(self, name) for name in _LOADED}
        outlines = partial(gather, self.photos.silhouettes, rows)
        vars(narrow).update(loaded, photos=lens.photos, lens=lens, outlines=outlines)
        return narrow

    @cached_property
    def index_file(self) -> IndexFile:
        if self.tuning.towers:
            return IndexFile(part_path(self.folder, self.tuning.towers) / "vectors.npy")
        with self.folder.reading() as db:
            return IndexFile(array_path(self.folder, db, "vectors"))

    @cached_property
    def outlines(self) -> Callable[[], Pixels]:
        """Gives the photos' silhouettes, which a narrowed view reads only if they are wanted."""
        return partial(np.asarray, self.photos.silhouettes)

    def adapter(self, name: str, kind: type[T]) -> T | None:
        if self.tuning.adapter is None:
            return None
        part = part_path(self.folder, self.tuning.adapter)
        path = adapter_path(part, name, self.trial)
        try:
            return load_bundle(path, kind) if path.exists() or not part.exists() else None
        except DamagedBundleError as error:
            raise self.damaged(self.tuning.adapter) from error

    def lens_on(self, items: Integers) -> Lens:
        """On these items' main photos. It is the tuned one if that has learned about things of their kind."""
        covered = self.wording and self.wording.covers(self.catalogue.tally("categories", items))
        return (self.lens if covered else self.lens.untuned).on(self.catalogue.photos[items])

    def findings(self, items: Integers) -> list[list[Finding]]:
        found, names = dict[int, list[Finding]](), self.catalogue.names["categories"]
        categories = np.array([Category(names[code]) for code in self.catalogue.columns["categories"][items]], object)
        covered = np.array([bool(self.wording and self.wording.covers([own])) for own in categories], np.bool_)
        for group in (group for group in (covered, ~covered) if group.any()):
            found.update(
                zip(items[group].tolist(), findings(self.lens_on(items[group]), list(categories[group])), strict=True)
            )
        return [found[item] for item in items.tolist()]

    def features_of(self, found: int | Analysis) -> Features:
        """Of an item's main photo, by its position, or of a photo from outside."""
        if isinstance(found, int):
            return self.photos.take(self.catalogue.photos[[found]])
        if self.tuning.towers is None:
            return found.features
        return found.features._replace(vectors=seen(self.encoder, found.pictures["working"])[None])

    def get_ready(self, progress: Progress) -> None:
        """Do now what would otherwise hold up the next search."""
        if self.tuning.towers:
            self.catch_up(progress)
        Probes(self.encoder, shipped())
        self.update_index(progress)

    def update_index(self, progress: Progress, afresh: bool = False) -> None:
        if len(self.catalogue.features.vectors) >= indexing.INDEXED_FROM:
            with self.folder.job("index"):
                if afresh:
                    self.index_file.path.unlink(missing_ok=True)
                indexing.update_index(self.index_file.path, self.photos.vectors, progress)

    def catch_up(self, progress: Progress = silent) -> Floats:
        """Every photo's vector under the tuned towers. Those not yet encoded are, and are kept."""
        assert self.tuning.towers is not None
        path, count = part_path(self.folder, self.tuning.towers) / "vectors.npy", len(self.catalogue.features.vectors)
        held = held_rows(path)

        def make(rows: list[int]) -> Floats:
            self.encoder.prepare(count - held)
            with self.folder.reading() as db:
                pictures = [read_picture(db, row, "working") for row in rows]
            with ThreadPoolExecutor(cores()) as pool:
                vectors = np.stack(list(pool.map(lambda picture: seen(self.encoder, picture), pictures)))
            progress("Encoding with the tuned model", rows[-1] + 1 - held, count - held)
            return vectors

        return caught_up(path, count, make, 32 * cores())

    def damaged(self, name: str) -> LibraryError:
        return LibraryError(f"{part_path(self.folder, name)} is missing or damaged. Run `modiste tune --undo`.")


def adapter_path(part: Path, name: str, trial: bool) -> Path:
    return part / f"{name}{'-trial' * trial}.safetensors"


def vocabulary_stamp(folder: Folder) -> int | None:
    with suppress(FileNotFoundError):
        return (folder.path / VOCABULARY_FILE).stat().st_mtime_ns
    return None


def seen(encoder: Encoder, picture: bytes) -> Floats:
    """The vector of a working copy."""
    from PIL import Image

    return encoder.see(Image.open(io.BytesIO(picture)).convert("RGB")).vector
