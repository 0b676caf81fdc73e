"""Vectors of descriptions and draped views, kept so that tuning again need not encode them again."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from modiste.arrays import Floats, Pixels
from modiste.progress import Progress
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle

AT_ONCE, SAVE_SECONDS = 64, 5.0


@dataclass(frozen=True)
class Kept:
    digests: Pixels
    """(vectors, 16)"""
    vectors: Floats


class Memory:
    """It is saved as it grows, so a kill loses little. In the end it holds only what the run asked for."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self._progress = progress
        self._path, self._earlier, self._used = path, dict[bytes, Floats](), dict[bytes, Floats]()
        with suppress(DamagedBundleError):
            kept = load_bundle(path, Kept)
            self._earlier = {digest.tobytes(): v for digest, v in zip(kept.digests, kept.vectors, strict=True)}

    def recall(self, stage: str, keys: Sequence[str], work_out: Callable[[list[int]], Floats]) -> Floats:
        """A vector for each key. `work_out` is given the places of those that are new."""
        digests = [hashlib.sha256(key.encode(errors="replace")).digest()[:16] for key in keys]
        new, saved = [place for place, digest in enumerate(digests) if digest not in self._earlier], time.monotonic()
        for start in range(0, len(new), AT_ONCE):
            some = new[start : start + AT_ONCE]
            self._earlier.update(zip((digests[place] for place in some), work_out(some), strict=True))
            self._progress(stage, start + len(some), len(new))
            if start + AT_ONCE >= len(new) or time.monotonic() - saved > SAVE_SECONDS:
                self._write(self._earlier)
                saved = time.monotonic()
        self._used |= {digest: self._earlier[digest] for digest in digests}
        return np.array([self._used[digest] for digest in digests], np.float32)

    def save(self) -> None:
        self._write(self._used)

    def _write(self, vectors: dict[bytes, Floats]) -> None:
        digests = np.frombuffer(b"".join(vectors), np.uint8).reshape(-1, 16)
        save_bundle(self._path, Kept(digests, np.array(list(vectors.values()), np.float32)))
