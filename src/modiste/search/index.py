"""For a large library: which photos are worth scoring.

A query's score is nearly linear in a photo's vector. So it is worked out in full on a small fixed sample, a line is
fitted through that, and FAISS scans 4-bit copies of all the vectors along the line. The caller scores the best of
them exactly. This serves any query, tuned or not, and a filter costs no recall, since nothing is left unscanned.
"""

import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers, chunks
from modiste.errors import LibraryError
from modiste.progress import Progress
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.store.growing_array import gather

INDEXED_FROM = 30_000
"""Photos. Below this, scoring them all takes no longer than reading the query."""
SAMPLE, TRAINED_ON = 2048, 8192
RIDGE = 1e-5
WHITENING = 0.25
"""The power of each direction's variance that is divided out. 0.5 would spend bits on noise."""
UNINDEXED = 500
"""So many of the latest photos may wait for the index. Meanwhile they are always scored."""
REFITTED_AT = 4
"""Times the size for which the sample was drawn."""


@dataclass(frozen=True)
class Fit:
    codes: str
    """The name of FAISS's file."""
    count: int
    fitted_to: int
    sample: Integers
    centre: Floats
    turn: Floats
    """(width, width): from a centred vector to one whose numbers matter about equally."""
    solver: Floats
    """(width, sample): from the sample's scores to their line, among turned vectors."""


class Index:
    def __init__(self, fit: Fit, codes: Any) -> None:
        self.sample, self.count, self._solver, self._codes = fit.sample, fit.count, fit.solver, codes

    def best(self, sample_scores: Floats, count: int, allowed: NDArray[np.uint8]) -> Integers:
        """About the highest-scoring rows among those `allowed`, which is a bit for each."""
        import faiss

        line = self._solver @ (sample_scores - sample_scores.mean()).astype(np.float32)
        line = line if line.any() else self._solver[:, 0]
        options = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(allowed))  # type: ignore[call-arg, arg-type]
        faiss.omp_set_num_threads(1)  # For this thread. One scan is not shared out, and idle workers would spin.
        rows = self._codes.search(line[None], count, params=options)[1][0]
        return rows[rows >= 0]


class IndexFile:
    """The index of one array of vectors, read again whenever its file changes."""

    def __init__(self, vectors: Path) -> None:
        self.path = vectors.with_name(f"index-{vectors.stem}.safetensors")
        self._lock, self._last = threading.Lock(), dict[int, Index | None]()

    def read(self) -> Index | None:
        """None if it is missing or damaged, which costs speed alone."""
        with self._lock, suppress(OSError):
            if (stamp := self.path.stat().st_mtime_ns) not in self._last:
                import faiss

                self._last = {stamp: None}
                with suppress(DamagedBundleError, RuntimeError):
                    fit = load_bundle(self.path, Fit)
                    self._last[stamp] = Index(fit, faiss.read_index(str(self.path.with_name(fit.codes))))
            return self._last[stamp]
        return None


def update_index(path: Path, vectors: Floats, progress: Progress) -> None:
    """The caller holds the lock for indexing."""
    if len(vectors) < INDEXED_FROM:
        return
    import faiss

    try:
        fit = load_bundle(path, Fit)
        if 0 <= len(vectors) - fit.count <= UNINDEXED and path.with_name(fit.codes).exists():
            return
        is_current = fit.count <= len(vectors) < REFITTED_AT * fit.fitted_to
        fit, codes = (fit, faiss.read_index(str(path.with_name(fit.codes)))) if is_current else _fitted(vectors)
    except (DamagedBundleError, RuntimeError):
        fit, codes = _fitted(vectors)
    for rows in chunks(np.arange(fit.count, len(vectors)), 65536):
        codes.add((vectors[rows[0] : rows[-1] + 1] - fit.centre).astype(np.float32) @ fit.turn.astype(np.float32))
        progress("Indexing", int(rows[-1]) + 1 - fit.count, len(vectors) - fit.count)
    file = path.with_name(f"{path.stem}-{uuid.uuid4().hex[:8]}.faiss")
    try:
        faiss.write_index(codes, str(file))
    except RuntimeError as error:
        file.unlink(missing_ok=True)
        raise LibraryError(f"Cannot write {file}. Is the disk full?") from error
    save_bundle(path, replace(fit, codes=file.name, count=len(vectors)))
    for old in set(path.parent.glob("index-*")) - {path, file}:
        with suppress(OSError):
            old.unlink()


def _fitted(vectors: Floats) -> tuple[Fit, Any]:
    import faiss

    random, width = np.random.default_rng(0), vectors.shape[1]
    drawn = random.choice(len(vectors), min(TRAINED_ON, len(vectors)), replace=False)
    sample, many = np.sort(drawn[:SAMPLE]), gather(vectors, np.sort(drawn))
    centre = (own := gather(vectors, sample).astype(float)).mean(axis=0)
    variances, directions = np.linalg.eigh((own - centre).T @ (own - centre) / len(own) + RIDGE * np.eye(width))
    rotation = np.linalg.qr(random.normal(size=(width, width)))[0]
    turn = directions * variances**-WHITENING @ rotation
    solver = (directions * variances ** (WHITENING - 1) @ rotation).T @ (own - centre).T / len(own)
    codes = faiss.IndexPQFastScan(width, width, 4, faiss.METRIC_INNER_PRODUCT)
    codes.train(((many - centre) @ turn).astype(np.float32))
    return Fit("", 0, len(vectors), sample, *(array.astype(np.float32) for array in (centre, turn, solver))), codes
