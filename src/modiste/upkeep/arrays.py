"""The arrays, checked against the database and made again from its pictures."""

import io
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from modiste.arrays import Floats, Integers, chunks
from modiste.encoders.encoder import Encoder, cores
from modiste.errors import PhotoError
from modiste.progress import Progress
from modiste.records import Colour
from modiste.store.folder import Folder
from modiste.store.growing_array import held_rows, read_rows, write_rows
from modiste.store.photos import array_path, photo_count, read_picture
from modiste.vision import blobs
from modiste.vision.palette import palette_array
from modiste.vision.photos import decode
from modiste.vision.silhouette import silhouette

Maker = Callable[[int], NDArray[Any]]
"""From a photo's row to its row of an array."""


def repair_arrays(folder: Folder, encoder: Callable[[], Encoder], progress: Progress) -> list[str]:
    """What was made again."""

    def palette(row: int) -> Floats:
        with folder.reading() as db:
            colours = json.loads(db.execute("SELECT colours FROM photos WHERE row = ?", [row]).fetchone()[0])
        return palette_array(tuple(Colour(*colour) for colour in colours))

    def outline(row: int) -> NDArray[Any]:
        with folder.reading() as db:
            mask = np.asarray(Image.open(io.BytesIO(read_picture(db, row, "mask"))).convert("L")) > 0
        scale = min(1, 512 / max(mask.shape))
        return silhouette(blobs.resize(mask, tuple(max(1, round(side * scale)) for side in mask.shape)))

    checks: dict[str, tuple[Callable[[], Maker], Callable[[NDArray[Any]], NDArray[np.bool_]]]] = {
        "vectors": (
            lambda: vector_maker(folder, encoder()),
            lambda rows: np.abs(np.linalg.norm(rows, axis=1) - 1) < 0.01,
        ),
        "palettes": (lambda: palette, lambda rows: np.abs(rows[..., 3].sum(axis=1) - 1) < 0.01),
        "silhouettes": (lambda: outline, lambda rows: rows.max(axis=(1, 2)) > 0),
    }
    rebuilt = []
    for name, (maker, is_sound) in checks.items():
        with folder.reading() as db:
            path, count = array_path(folder, db, name), photo_count(db)
        held = min(count, held_rows(path))
        with np.errstate(all="ignore"):
            parts = [rows[~is_sound(read_rows(path, held)[rows])] for rows in chunks(np.arange(held), 8192)]
        if len(wrong := np.concatenate([*parts, np.arange(held, count)])):
            fill(path, wrong, maker(), progress)
            rebuilt.append(f"{len(wrong):,} of the {name}")
    return rebuilt


def vector_maker(folder: Folder, encoder: Encoder) -> Maker:
    def vector(row: int) -> Floats:
        with folder.reading() as db:
            copy = read_picture(db, row, "working")
        try:
            return encoder.see(decode(copy).image).vector
        except PhotoError:  # `check` reports the picture. The row must hold something.
            return encoder.see(Image.new("RGB", (64, 64), "grey")).vector

    encoder.prepare(1)
    return vector


def fill(path: Path, rows: Integers, make: Maker, progress: Progress) -> None:
    """In rising order, and saved as it goes."""
    done = 0
    with ThreadPoolExecutor(cores()) as pool:
        for run in np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1):
            for some in chunks(run, 32 * cores()):
                write_rows(path, int(some[0]), np.stack(list(pool.map(make, some.tolist()))), keep_later=True)
                progress("Rebuilding", done := done + len(some), len(rows))
