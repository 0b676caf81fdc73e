"""A `.npy` file that grows at its end, so that adding a photo never rewrites the rest.

The database says how many rows are real. Rows past that count were left by a write that never
committed, and the next write goes over them.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from modiste.arrays import Integers
from modiste.errors import LibraryError

READ_FROM = 2**29
"""Bytes."""


def write_rows(path: Path, start: int, rows: NDArray[Any], keep_later: bool = False) -> None:
    """Put `rows` at row `start`, durably. They are then the last, unless `keep_later`."""
    held = held_rows(path) if keep_later else 0
    if start:
        read_rows(path, start)  # Never write past a gap.
    path.parent.mkdir(exist_ok=True)
    header = npy.header_data_from_array_1_0(rows) | {
        "fortran_order": False,
        "shape": (max(held, start + len(rows)), *rows.shape[1:]),
    }
    with path.open("r+b" if start or held else "wb") as file:
        # NumPy pads the header so that the first axis can grow in place.
        npy.write_array_header_1_0(file, header)
        file.seek(start * rows[0].nbytes, os.SEEK_CUR)
        file.write(rows.tobytes())
        file.flush()
        os.fsync(file.fileno())


def read_rows(path: Path, count: int) -> NDArray[Any]:
    """The first `count` rows, mapped rather than loaded."""
    try:
        with path.open("rb") as file:
            npy.read_magic(file)
            shape, _, dtype = npy.read_array_header_1_0(file)
            return np.asarray(np.memmap(file, dtype, "r", file.tell(), (count, *shape[1:])))
    except (OSError, ValueError) as error:
        raise LibraryError(f"{path} is missing or damaged. `modiste check` makes it again.") from error


def gather(array: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """`array[rows]`. A few rows of a huge file are read, not mapped, or a server would come to hold all of it."""
    mapping = array.base
    if not isinstance(mapping, np.memmap) or not mapping.filename or mapping.shape != array.shape:
        return array[rows]
    if array.nbytes < READ_FROM or len(rows) > len(array) // 16:
        return array[rows]
    found, size = np.empty((len(rows), *array.shape[1:]), array.dtype), array[0].nbytes
    with Path(mapping.filename).open("rb", buffering=0) as file:
        starts = (mapping.offset + size * rows.astype(np.int64)).tolist()
        if hasattr(os, "posix_fadvise"):  # So that the disk seeks them all at once.
            for start in starts:
                os.posix_fadvise(file.fileno(), start, size, os.POSIX_FADV_WILLNEED)
        for row, start in zip(found, starts, strict=True):
            file.seek(start)
            file.readinto(row)
    return found


def held_rows(path: Path) -> int:
    """For an array that no database counts: the whole rows that reached the disk."""
    try:
        with path.open("rb") as file:
            npy.read_magic(file)
            shape, _, dtype = npy.read_array_header_1_0(file)
            return min(shape[0], (path.stat().st_size - file.tell()) // (dtype.itemsize * math.prod(shape[1:])))
    except (OSError, ValueError):
        return 0


def caught_up(path: Path, count: int, make: Callable[[list[int]], NDArray[Any]], step: int) -> NDArray[Any]:
    """The first `count` rows of an array that no database counts. Any that it lacks are made, and kept."""
    if held_rows(path) < count:
        from filelock import FileLock

        with FileLock(path.with_suffix(".lock")):
            for start in range(held_rows(path), count, step):
                write_rows(path, start, make(list(range(start, min(count, start + step)))))
    return read_rows(path, count)
