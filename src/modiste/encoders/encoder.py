"""Photos and texts to unit vectors in one space."""

import hashlib
import io
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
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


class Seen(NamedTuple):
    vector: Floats
    """(width,)"""
    regions: Floats
    """(grid, grid, features): what the model makes of each patch, part-way through."""


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Encoder:
    """Each photo and text is run alone, so its vector never depends on what came with it."""

    def __init__(self, checkpoint: Checkpoint | Path) -> None:
        """A path is an export that a library keeps for itself, of towers that it has tuned."""
        self._is_own = isinstance(checkpoint, Path)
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
        if photos >= WORTH_A_GPU and not self._is_own and runtimes.best_device() == "cuda":
            self._image_tower = runtimes.torch_image_tower(self.spec, "cuda")
        _ = self._image_tower

    def see(self, photo: "Image") -> Seen:
        from modiste.encoders.patches import tokenise

        tokens = tokenise(photo, self.spec)
        vector, regions = self._image_tower(tokens.patches, tokens.positions, tokens.sizes)
        return Seen(unit(vector), regions[tokens.owners].reshape(self.spec.grid, self.spec.grid, -1))

    def read(self, texts: Sequence[str]) -> Floats:
        """(texts, width)"""
        tower, words = self._text_tower, self._words
        with ThreadPoolExecutor(cores()) as pool:
            vectors = list(pool.map(lambda text: tower(*words.embed(text))[0], texts))
        return unit(np.array(vectors, np.float32).reshape(len(texts), self.spec.width))

    def fits(self, text: str) -> bool:
        """Whether `read` takes in all of it."""
        return self._words.fits(text)

    def tokens(self, text: str) -> list[int]:
        """Cut and padded to the model's length."""
        return self._words.tokens(text)

    def read_prompts(self, prompts: Sequence[str]) -> Floats:
        """As `read`, for a fixed list of the product's own: the result is kept beside the export."""
        path = self._folder / f"prompts-{hashlib.sha256(json.dumps(prompts).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            content = io.BytesIO()
            np.save(content, self.read(prompts))
            write_atomically(path, content.getvalue())
        return np.load(path)

    @cached_property
    def _image_tower(self) -> runtimes.Tower:
        return runtimes.onnx_tower(self._folder / "image.onnx")

    @cached_property
    def _text_tower(self) -> runtimes.Tower:
        return runtimes.onnx_tower(self._folder / "text.onnx")

    @cached_property
    def _words(self) -> "Words":
        from modiste.encoders.words import Words

        return Words(self._folder, self.spec)
