"""Zip files, read within limits and never unpacked."""

import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from modiste.errors import InputError, PhotoError

MAX_MEMBERS = 500_000
MAX_MEMBER_BYTES = 2**28


@dataclass(frozen=True)
class Member:
    """A photo inside a zip."""

    archive: Path
    path: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def __str__(self) -> str:
        return f"{self.archive}/{self.path}"

    def read(self) -> bytes:
        archive = open_archive(self.archive)
        if archive.getinfo(self.path).file_size > MAX_MEMBER_BYTES:
            raise PhotoError("larger than 256 MiB; take it out of the zip")
        try:
            with archive.open(self.path) as file:
                return file.read(MAX_MEMBER_BYTES)  # A plain read would inflate more than the header declares.
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
            raise PhotoError(f"cannot be read: {error}") from error


def is_archive(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False


def open_archive(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _opened(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _opened(path: Path, *_: int) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{path} is a damaged or unfinished zip: {error}.") from error
    if len(archive.filelist) > MAX_MEMBERS:
        raise InputError(f"{path} holds more than {MAX_MEMBERS:,} files.")
    return archive
