"""Photo files, known by their content."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from modiste.errors import PhotoError
from modiste.store.folder import Folder
from modiste.store.items import Stored
from modiste.store.photos import files_with, read_picture

Content = Callable[[], bytes]
"""Reads a photo when its turn comes."""

MAX_BYTES = 2**30
SETTLED_NS = 2 * 10**9
"""Clocks on files tick coarsely, so a file changed this recently could change again and keep its stamp."""


def read_content(path: Path) -> tuple[bytes, str]:
    """A photo's bytes and their digest."""
    _status(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    return content, hashlib.sha256(content).hexdigest()[:32]


def read_unchanged(path: Path, digest: str) -> bytes:
    content, found = read_content(path)
    if found != digest:
        raise PhotoError("changed while it was being added")
    return content


def original_or_copy(folder: Folder, item: Stored) -> bytes:
    """An item's photo from where it was last seen, or else the library's working copy."""
    with folder.reading() as db:
        paths, copy = files_with(db, item.digest), read_picture(db, item.photo, "working")
    for path in paths:
        with suppress(PhotoError):
            return read_unchanged(path, item.digest)
    return copy


class Digests:
    """Reads only the files that have changed since `known` was noted."""

    def __init__(self, known: Mapping[str, tuple[str, str]]) -> None:
        self._known = known
        self.learned: dict[str, tuple[str, str]] = {}

    def of(self, path: Path) -> str:
        status, name = _status(path), os.path.abspath(path)  # noqa: PTH100 (resolving links would cost a call per level)
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        if (known := self._known.get(name)) and known[0] == stamp:
            return known[1]
        digest = read_content(path)[1]
        settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > SETTLED_NS
        self.learned[name] = stamp if settled else "", digest
        return digest


def _status(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):
        raise PhotoError("not a file")
    if status.st_size > MAX_BYTES:
        raise PhotoError("larger than 1 GiB")
    return status
