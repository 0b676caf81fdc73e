"""Folders of photos."""

import os
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PureWindowsPath

from modiste.errors import InputError, PhotoError
from modiste.records import Skipped
from modiste.sources.listings import Listing, Source

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".gif", ".bmp")


def is_photo_name(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def read_folder(folder: Path) -> Source:
    photos, skipped = _walk(folder)
    return Source(readable(folder.resolve()), [_listing(photo, folder) for photo in photos], skipped)


def read_photo(photo: Path) -> Source:
    return Source(readable(photo.parent.resolve()), [_listing(photo, photo.parent)], [])


def readable(path: Path | str) -> str:
    """A path as text that can be stored and compared: macOS spells accents apart, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="replace"))


class PhotoIndex:
    """Finds the photos under a folder by file name or by id, in any letter case."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        self._folder = folder

    def find(self, name: str, id: str = "") -> Path:
        """`name` may be a path or a link. The longest tail of it that matches wins, and then the id."""
        parts = PureWindowsPath(name).parts
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        for key in (*tails, id):
            found = self._by_name.get(key) or self._by_name.get(key.casefold(), [])
            if len(found) > 1:
                raise PhotoError(f"{key} could be {found[0]} or {found[1]}")
            if found:
                return found[0]
        raise PhotoError(f"no photo named {parts[-1] if parts else id} under {self._folder}")

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        exact, loose = defaultdict(list), defaultdict(list)
        for photo in _walk(self._folder)[0]:
            relative = photo.relative_to(self._folder)
            for name in {
                readable(n) for n in (relative.as_posix(), relative.with_suffix("").as_posix(), photo.name, photo.stem)
            }:
                exact[name].append(photo)
                loose[name.casefold()].append(photo)
        return {**loose, **exact}


def _walk(folder: Path) -> tuple[list[Path], list[Skipped]]:
    """The photos under a folder, in order, and the subfolders that could not be opened."""
    photos, skipped, visited = [], [], set()

    def refuse(error: OSError) -> None:
        skipped.append(Skipped(readable(error.filename), f"cannot be read: {error.strerror}"))

    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited:  # A link back to somewhere already seen.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in ("__MACOSX", "@eaDir"))
        photos += [
            path for name in sorted(files) if not name.startswith(".") and is_photo_name(path := Path(parent, name))
        ]
    return photos, skipped


def _listing(photo: Path, folder: Path) -> Listing:
    relative = photo.relative_to(folder)
    id = relative.with_suffix("") if is_photo_name(photo) else relative
    folders = (*reversed(relative.parts[:-1]), folder.absolute().name)
    return Listing(readable(id.as_posix()), readable(photo), photo, folders=folders)
