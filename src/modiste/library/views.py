"""What every part of `Library` stands on: its folder, and the latest views of it.

Methods import what they alone need, since a command's start-up is most of its time.
"""

import copy
import os
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from modiste.arrays import Integers, places_in
from modiste.encoders.encoder import Encoder
from modiste.encoders.spec import DEFAULT_MODEL, Checkpoint
from modiste.errors import LibraryError, PhotoError
from modiste.records import Method
from modiste.store.catalogue import Catalogue, position_of
from modiste.store.folder import Folder
from modiste.store.photos import Analysis, Treatment
from modiste.store.snapshots import read_catalogue
from modiste.store.tunings import current_tuning

if TYPE_CHECKING:
    from modiste.outfits.atelier import Atelier
    from modiste.outfits.lessons import Memory
    from modiste.search.tuned import Tuned

StrPath = str | os.PathLike[str]


class Views:
    def __init__(self, path: StrPath | None = None, model: StrPath | None = None) -> None:
        self.path = Path(path or os.environ.get("MODISTE_LIBRARY") or "modiste-library").expanduser().absolute()
        self._folder = Folder(self.path)
        self.model = os.fspath(model) if model else None
        self._public: tuple[str, ...] | None = None
        self._encoders: dict[Checkpoint, Encoder] = {}
        self._lessons: Memory = {}
        self._loading = threading.RLock()
        self._forget()

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def storefront(self, columns: str | Collection[str] = ()) -> Self:
        """The library as the public may know it: published items, public fields, and these of the sources' columns.

        It changes nothing, and takes no name for a file's path.
        """
        view = copy.copy(self)
        view._folder, view._public = Folder(self.path, read_only=True), tuple(many(columns))
        view._forget()
        return view

    def _chosen(
        self,
        catalogue: Catalogue,
        category: str | Collection[str],
        where: str | Sequence[str],
        ids: str | Sequence[str] | None = None,
    ) -> Integers:
        from modiste.search.filters import chosen

        passing = chosen(self._folder, catalogue, many(category), many(where))
        if ids is None:
            return passing
        named = np.array([position_of(self._folder, catalogue, id) for id in many(ids)], np.intp)
        return named[places_in(passing, named)[1]]

    def _is_file(self, name: str) -> bool:
        return self._public is None and os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113 (never raise)

    def _find(self, catalogue: Catalogue, name: str | bytes) -> int | Analysis:
        """An id wins over a file of the same name. Bytes are a photo's."""
        if isinstance(name, str) and (name in catalogue.positions or not self._is_file(name)):
            return position_of(self._folder, catalogue, name)
        from modiste.ingest.analysis import Analyser
        from modiste.ingest.contents import read_content

        try:
            content, digest = read_content(Path(name).expanduser()) if isinstance(name, str) else (name, "")
            return Analyser(self._encoder).analyse(content, Treatment(digest, None))
        except PhotoError as error:
            raise PhotoError(f"{name if isinstance(name, str) else 'The photo'}: {error}.") from error

    def _forget(self) -> None:
        """Drop every view of the library."""
        self._last_catalogue: Catalogue | None = None
        self._last_tuned: tuple[tuple[object, ...], Tuned] | None = None
        self._ateliers: dict[Method, tuple[object, Atelier]] = {}
        self._viewing, self._styling = threading.RLock(), threading.RLock()

    @property
    def _catalogue(self) -> Catalogue:
        """The latest. A method takes it once: positions mean nothing in another."""
        with self._viewing:
            self._last_catalogue = own = read_catalogue(self._folder, self._last_catalogue)
            return own if self._public is None else own.for_the_public(self._public)

    @property
    def _tuned(self) -> "Tuned":
        from modiste.search.tuned import Tuned, vocabulary_stamp

        with self._viewing:
            catalogue = self._catalogue
            words = vocabulary_stamp(self._folder)
            (known, tuned) = self._last_tuned or ((), None)
            if tuned and tuned.catalogue is catalogue and known[0] == words:
                return tuned
            state = words, current_tuning(self._folder), self._folder.setting("model")
            if tuned and known == state:
                tuned = tuned.following(catalogue)
            else:
                tuned = Tuned(self._folder, catalogue, lambda: self._encoder, state[1])
            self._last_tuned = state, tuned
            return tuned

    @property
    def _encoder(self) -> Encoder:
        own = Checkpoint(**self._folder.setting("model")) if self._folder.exists else None
        wanted = (
            own
            if own and self.model in (None, own.name)
            else Checkpoint(self.model or os.environ.get("MODISTE_MODEL") or DEFAULT_MODEL)
        )
        with self._loading:
            if (encoder := self._encoders.get(wanted)) is None:
                encoder = Encoder(wanted)
                self._encoders.clear()
                self._encoders |= {wanted: encoder, encoder.spec.checkpoint: encoder}
        if own and encoder.spec.checkpoint.fingerprint != own.fingerprint:
            raise LibraryError(
                f"This library's vectors come from {own.name}. To use {self.model}, start another library, "
                "or switch this one with `modiste check --model`."
            )
        return encoder


def many(values: Any) -> list[Any]:
    """A lone string is one value, not its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)
