"""Photos, known by their content: in files, in zips, and behind links."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from modiste.errors import PhotoError
from modiste.files import write_atomically
from modiste.progress import Progress
from modiste.sources.archives import Member, open_archive
from modiste.sources.listings import Link, PhotoFile
from modiste.sources.photo_files import is_photo
from modiste.store import photos
from modiste.store.folder import Folder

Content = Callable[[], bytes | Path]
"""Reads a photo when its turn comes. A very large one is left on the disk."""

MAX_BYTES = 2**31
HELD_BYTES = 2**26
SETTLED_NS = 2 * 10**9
"""Clocks on files tick coarsely, so a file changed this recently could change again and keep its stamp."""
DOWNLOADS_AT_ONCE = 8


def read_content(photo: Path | Member) -> tuple[bytes | Path, str]:
    """A photo and its digest. Of any other file, no more than the header is read."""
    if isinstance(photo, Path):
        size = _status(photo).st_size
        try:
            with photo.open("rb") as file:
                if not is_photo(photo):
                    raise PhotoError("not a photo in a format that Modiste reads")
                if size > HELD_BYTES:
                    return photo, hashlib.file_digest(file, "sha256").hexdigest()[:32]
                content = file.read()
        except OSError as error:
            raise PhotoError(f"cannot be read: {error.strerror}") from error
    else:
        content = photo.read()
    return content, hashlib.sha256(content).hexdigest()[:32]


def original_or_copy(folder: Folder, digest: str) -> bytes | Path:
    """A photo from where it was last seen, or else the library's working copy."""
    with folder.reading() as db:
        paths, copy = photos.files_with(db, digest), photos.working_copy(db, digest)
    for path in paths:
        with suppress(PhotoError):
            return _unchanged(path, digest)
    return copy


class PhotoReader:
    """Reads only what has changed since the library last saw it.

    A download waits in the library's `downloads` folder until it is encoded. From then on the link is known, and
    is not requested again.
    """

    def __init__(self, folder: Folder, given: Iterable[PhotoFile | None]) -> None:
        self._folder, self._failures, self._known = folder, dict[Link, PhotoError](), dict[str, photos.KnownFile]()
        self._keys = {photo: _key(photo) for photo in given if photo}
        self._links = [photo for photo in self._keys if isinstance(photo, Link)]
        self.learned: dict[str, tuple[str, str]] = {}
        if folder.exists:
            with folder.reading() as db:
                self._known = photos.known_files(db, self._keys.values())

    def can_tell(self, photo: PhotoFile) -> bool:
        """False of a link that is neither known nor tried."""
        if not isinstance(photo, Link) or photo in self._failures:
            return True
        return bool((known := self._known.get(self._keys[photo])) and known.is_held) or self._staged(photo).exists()

    def download(self, allow_private: bool, refresh: bool, progress: Progress) -> None:
        links = [link for link in self._links if refresh or not self.can_tell(link)]
        if not links:
            return
        from modiste.sources.downloads import Downloader

        def fetch(link: Link) -> None:
            try:
                write_atomically(self._staged(link), downloader.fetch(link.url))
            except PhotoError as error:
                self._failures[link] = PhotoError(str(error))

        with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool, closing(Downloader(allow_private)) as downloader:
            for done, _ in enumerate(pool.map(fetch, links), 1):
                progress("Downloading photos", done, len(links))

    def digest(self, photo: PhotoFile) -> str:
        name = self._keys[photo]
        if isinstance(photo, Link):
            if photo in self._failures:
                raise self._failures[photo]
            if self._staged(photo).exists():
                self.learned[name] = "", read_content(self._staged(photo))[1]
            return (self.learned.get(name) or self._known[name])[1]
        if isinstance(photo, Member):
            entry = open_archive(photo.archive).getinfo(photo.path)
            stamp, settled = f"{entry.file_size} {entry.CRC}", True
        else:
            status = _status(photo)
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > SETTLED_NS
        if (known := self._known.get(name)) and known.stamp == stamp:
            return known.digest
        self.learned[name] = stamp if settled else "", read_content(photo)[1]
        return self.learned[name][1]

    def content(self, photo: PhotoFile | None, digest: str) -> Content:
        if isinstance(photo, Link):
            photo = self._staged(photo) if self._staged(photo).exists() else None
        return lambda: _unchanged(photo, digest) if photo else original_or_copy(self._folder, digest)

    def clear_downloads(self) -> None:
        for link in self._links:
            self._staged(link).unlink(missing_ok=True)

    def _staged(self, link: Link) -> Path:
        return self._folder.path / "downloads" / self._keys[link]


def _key(photo: PhotoFile) -> str:
    if isinstance(photo, Link):  # Not the link itself, which may hold a password.
        return "link-" + hashlib.sha256(photo.url.encode(errors="replace")).hexdigest()[:32]
    return os.path.abspath(str(photo))  # noqa: PTH100 (resolving links would cost a call per level)


def _unchanged(photo: Path | Member, digest: str) -> bytes | Path:
    content, found = read_content(photo)
    if found != digest:
        raise PhotoError("changed while it was being added")
    return content


def _status(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):
        raise PhotoError("not a file")
    if status.st_size > MAX_BYTES:
        raise PhotoError("larger than 2 GiB")
    return status
