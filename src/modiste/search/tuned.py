"""A library as it is searched: with its own vocabulary, and with the tuning that is in force."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.encoders.encoder import Encoder, cores
from modiste.errors import LibraryError
from modiste.language.vocabulary import Vocabulary, read_vocabulary, shipped
from modiste.progress import Progress, silent
from modiste.records import Category
from modiste.search.adapters import Metric, Wording
from modiste.search.evidence import Probes
from modiste.search.findings import Finding, findings
from modiste.search.lens import Lens
from modiste.store.bundles import DamagedBundleError, load_bundle
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.growing_array import caught_up, held_rows
from modiste.store.photos import Analysis, Features, read_picture
from modiste.store.tunings import Tuning, part_path

T = TypeVar("T")
VOCABULARY_FILE = "vocabulary.toml"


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
        later, kept = replace(self, catalogue=catalogue), ["vocabulary", "encoder", "probes", "wording", "steady"]
        if len(catalogue.features.vectors) == len(self.catalogue.features.vectors):
            kept += ["photos", "lens"]
        vars(later).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return later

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
        wording, rows = self.lens.wording, self.catalogue.photos[items]
        return (self.lens if wording and wording.covers(self.catalogue.categories[items]) else self.lens.untuned).on(
            rows
        )

    def findings(self, items: Integers) -> list[list[Finding]]:
        found: dict[int, list[Finding]] = {}
        for category in np.unique(self.catalogue.categories[items]):
            own = items[self.catalogue.categories[items] == category]
            found.update(zip(own.tolist(), findings(self.lens_on(own), Category(category)), strict=True))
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
