"""Folders and zips of photos, and finding the photo that a table names."""

import os
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

from modiste.errors import InputError, PhotoError
from modiste.records import Skipped
from modiste.sources.archives import Member, is_archive, open_archive
from modiste.sources.listings import Link, Listing, PhotoFile, Source
from modiste.sources.photo_files import is_photo, is_photo_name
from modiste.sources.values import is_blank

Found = dict[PurePath, Path | Member]
"""Photos by their paths within a folder or a zip."""


def read_folder(folder: Path, photos: Found, skipped: list[Skipped]) -> Source:
    return Source(readable(folder.resolve()), [_listing(*entry, folder) for entry in photos.items()], skipped)


def read_photo(photo: Path) -> Source:
    return Source(readable(photo.parent.resolve()), [_listing(PurePath(photo.name), photo, photo.parent)], [])


def readable(path: object) -> str:
    """A path as text that can be stored and compared: macOS spells accents apart, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", os.fsencode(str(path)).decode(errors="replace"))


def without_extension(path: PurePath) -> str:
    """Not of "scan.2024" or "Mr.Smith", which have none."""
    has_one = is_photo_name(path) or (path.suffix[1:].isalpha() and len(path.suffix) <= 4)
    return readable((path.with_suffix("") if has_one else path).as_posix())


class PhotoFinder:
    """With `images`, photos are sought there by file name or id, in any letter case, and no link is followed."""

    def __init__(self, beside: Path, images: Path | None = None) -> None:
        if images and not (images.is_dir() or is_archive(images)):
            raise InputError(f"{images} is not a folder or a zip.")
        self._beside, self.images = beside, images

    def find(self, name: str, id: str = "") -> PhotoFile | None:
        """`name` may be a path or a link. None if it is blank and there is nowhere else to look."""
        if self.images:
            return self._sought(unquote(name.partition("?")[0]) if "://" in name else name, id)
        if is_blank(name):
            return None
        if "://" in name or name.startswith("//"):
            return Link(f"https:{name}" if name.startswith("//") else name)
        if name.startswith("\\\\"):
            raise PhotoError("it is on another computer; give that folder with --images")
        path = self._beside / name.replace("\\", "/")
        if os.path.isfile(path):  # noqa: PTH113 (it never raises)
            return path
        with suppress(PhotoError):  # A table made on Windows or macOS may spell the name in another case.
            if readable(found := self._sought(name)).casefold() == readable(path).casefold():
                return found
        raise PhotoError(f"{path} does not exist")

    def _sought(self, name: str, id: str = "") -> Path | Member:
        """The longest tail of the name that matches wins, then the id, and then the name with any extension."""
        path = PureWindowsPath(name)
        tails = ["/".join(path.parts[start:]) for start in range(len(path.parts))]
        for key in (*tails, id, id.replace("/", "-"), id.replace("/", "_"), path.stem):
            found = self._by_name.get(key) or self._by_name.get(key.casefold(), [])
            if len(found) > 1:
                raise PhotoError(f"{key} could be {found[0]} or {found[1]}")
            if found:
                return found[0]
        raise PhotoError(f"no photo named {path.name or id} under {self.images or self._beside}")

    @cached_property
    def _by_name(self) -> dict[str, list[Path | Member]]:
        exact, loose = defaultdict(list), defaultdict(list)
        for relative, photo in photos_under(self.images or self._beside, by_header=bool(self.images))[0].items():
            whole = (readable(relative.as_posix()), without_extension(relative))
            for name in {*whole, *(name.rpartition("/")[2] for name in whole)}:
                exact[name].append(photo)
                loose[name.casefold()].append(photo)
        return {**loose, **exact}


def photos_under(folder: Path, by_header: bool = True) -> tuple[Found, list[Skipped]]:
    """In order, with the subfolders that could not be opened. A photo is known by its name or its header."""
    if not folder.is_dir():
        names = {PurePosixPath(name): name for name in sorted(open_archive(folder).namelist())}
        wanted = (path for path in names if is_photo_name(path) and not any(map(_is_hidden, path.parts)))
        return {path: Member(folder, names[path]) for path in wanted}, []
    photos: Found = {}
    skipped, visited = [], set()

    def refuse(error: OSError) -> None:
        skipped.append(Skipped(readable(error.filename), f"cannot be read: {error.strerror}"))

    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited or "library.sqlite" in files:  # A link back to somewhere already seen, or a library.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        paths = (Path(parent, name) for name in sorted(files) if not _is_hidden(name))
        photos |= {
            path.relative_to(folder): path for path in paths if is_photo_name(path) or (by_header and is_photo(path))
        }
    return photos, skipped


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.casefold() in ("__macosx", "@eadir", "thumbs.db")


def _listing(relative: PurePath, photo: Path | Member, folder: Path) -> Listing:
    hints = (*reversed(relative.parts[:-1]), folder.absolute().name.removesuffix(".zip"))
    return Listing(without_extension(relative), readable(photo), photo, hints=hints)
