"""Vectors of descriptions and draped views, kept so that tuning again need not encode them again."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from modiste.arrays import Floats, Pixels
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle


@dataclass(frozen=True)
class Kept:
    digests: Pixels
    """(vectors, 16)"""
    vectors: Floats


class Memory:
    """It holds only what the last run asked for."""

    def __init__(self, path: Path) -> None:
        self._path, self._earlier, self._used = path, dict[bytes, Floats](), dict[bytes, Floats]()
        with suppress(DamagedBundleError):
            kept = load_bundle(path, Kept)
            self._earlier = {digest.tobytes(): v for digest, v in zip(kept.digests, kept.vectors, strict=True)}

    def recall(self, keys: Sequence[str], work_out: Callable[[list[int]], Floats]) -> Floats:
        """A vector for each key. `work_out` is given the places of those that are new."""
        digests = [hashlib.sha256(key.encode(errors="replace")).digest()[:16] for key in keys]
        if new := [place for place, digest in enumerate(digests) if digest not in self._earlier]:
            self._earlier.update(zip((digests[place] for place in new), work_out(new), strict=True))
        self._used |= {digest: self._earlier[digest] for digest in digests}
        return np.array([self._used[digest] for digest in digests], np.float32)

    def save(self) -> None:
        digests = np.frombuffer(b"".join(self._used), np.uint8).reshape(-1, 16)
        save_bundle(self._path, Kept(digests, np.array(list(self._used.values()), np.float32)))
