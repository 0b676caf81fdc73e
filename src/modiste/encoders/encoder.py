"""Photos and texts to unit vectors in one space."""

import hashlib
import io
import json
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from modiste.arrays import Floats, unit
from modiste.encoders import runtimes
from modiste.encoders.cache import exported
from modiste.encoders.spec import Checkpoint, Spec
from modiste.files import write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

    from modiste.encoders.words import Words

WORTH_A_GPU = 200
FOR_A_GPU = 6
"""Threads for each core. Most wait for the card, and so fill its batches."""
TEXT_THREADS = 4
REMEMBERED = 512


class Seen(NamedTuple):
    vector: Floats
    """(width,)"""
    regions: Floats
    """(grid, grid, features): what the model makes of each patch, part-way through."""


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Encoder:
    """Each photo and text is run alone, so its vector never depends on what came with it.

    `threads` is how many callers of `see` it takes to keep it busy.
    """

    def __init__(self, checkpoint: Checkpoint | Path) -> None:
        """A path is an export that a library keeps for itself, of towers that it has tuned."""
        self._is_own, self.threads = isinstance(checkpoint, Path), cores()
        if isinstance(checkpoint, Path):
            self._folder, self.spec = checkpoint, Spec.load(checkpoint)
            return
        if checkpoint.fingerprint is None and Path(checkpoint.name).is_dir():
            checkpoint = Checkpoint(str(Path(checkpoint.name).resolve()))
        self._folder = exported(checkpoint)
        spec = Spec.load(self._folder)
        # The same weights may first have been exported under another name.
        same_name = spec.checkpoint.name == checkpoint.name
        self.spec = spec if same_name else replace(spec, checkpoint=replace(checkpoint, fingerprint=self._folder.name))

    def prepare(self, photos: int) -> None:
        """Load the image tower for this many photos: on the GPU, if there is one and they repay its start-up."""
        if photos >= WORTH_A_GPU and not self._is_own and self.threads == cores() and runtimes.best_device() == "cuda":
            self._image_tower, self.threads = runtimes.torch_image_tower(self.spec, "cuda"), FOR_A_GPU * cores()
        _ = self._image_tower

    def see(self, photo: "Image") -> Seen:
        from modiste.encoders.patches import tokenise

        tokens = tokenise(photo, self.spec)
        vector, regions = self._image_tower(tokens.patches, tokens.positions, tokens.sizes)
        return Seen(unit(vector), regions[tokens.owners].reshape(self.spec.grid, self.spec.grid, -1))

    def read(self, texts: Sequence[str]) -> Floats:
        """(texts, width)"""
        if len(texts) > 1:
            _ = self._text_tower, self._words
            with ThreadPoolExecutor(cores()) as pool:
                return np.stack(list(pool.map(self._read_one, texts)))
        return np.array([self._read_one(text) for text in texts], np.float32).reshape(len(texts), self.spec.width)

    def expect_words(self) -> None:
        """Load the text tower on another core, while the caller gets on."""
        if "_text_tower" not in vars(self):
            threading.Thread(target=self._load_quietly).start()

    def _load_quietly(self) -> None:
        with suppress(Exception):  # The first `read` meets the same fault, and reports it.
            _ = self._text_tower

    def fits(self, text: str) -> bool:
        """Whether `read` takes in all of it."""
        return self._words.fits(text)

    def tokens(self, text: str) -> list[int]:
        """Cut and padded to the model's length."""
        return self._words.tokens(text)

    def read_prompts(self, prompts: Sequence[str]) -> Floats:
        """As `read`, for a fixed list of the product's own: the result is kept beside the export."""
        if (kept := self._prompts.get(key := tuple(prompts))) is not None:
            return kept
        path = self._folder / f"prompts-{hashlib.sha256(json.dumps(prompts).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            content = io.BytesIO()
            np.save(content, self.read(prompts))
            write_atomically(path, content.getvalue())
        self._prompts[key] = vectors = np.load(path)
        vectors.flags.writeable = False
        return vectors

    @cached_property
    def _prompts(self) -> dict[tuple[str, ...], Floats]:
        return {}

    @cached_property
    def _read_one(self) -> Callable[[str], Floats]:
        """A query is read again for each page of its results, and for each stage of a large search."""
        tower, words = self._text_tower, self._words
        return lru_cache(REMEMBERED)(lambda text: unit(tower(*words.embed(text))[0]))

    @cached_property
    def _image_tower(self) -> runtimes.Tower:
        return runtimes.onnx_tower(self._folder / "image.onnx")

    @cached_property
    def _text_tower(self) -> runtimes.Tower:
        return runtimes.onnx_tower(self._folder / "text.onnx", threads=min(cores(), TEXT_THREADS))

    @cached_property
    def _words(self) -> "Words":
        from modiste.encoders.words import Words

        return Words(self._folder, self.spec)
