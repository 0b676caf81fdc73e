"""Files on their way to a job. They wait outside the library, and go when the job ends."""

import re
import secrets
import shutil
import time
import unicodedata
from collections.abc import AsyncIterable
from dataclasses import dataclass, field
from pathlib import Path

import anyio
from starlette.exceptions import HTTPException

from modiste.errors import InputError, NotFoundError, OutOfTurnError

MOST_FILE_BYTES, MOST_BYTES, MOST_FILES = 2**31, 20 * 2**30, 100_000
MOST_OPEN, KEPT_SECONDS = 20, 3600
DEEPEST = 12
_UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)', re.IGNORECASE)
"""What Windows refuses in a name, or takes for a device. `.` and `..` end in a dot."""


@dataclass
class Upload:
    folder: Path
    sizes: dict[str, int] = field(default_factory=dict)
    total: int = 0
    arriving: set[str] = field(default_factory=set)
    touched: float = field(default_factory=time.monotonic)


class Uploads:
    """Used from the event loop alone."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._open = folder, dict[str, Upload]()

    def start(self) -> str:
        for id, upload in list(self._open.items()):
            if time.monotonic() - upload.touched > KEPT_SECONDS and not upload.arriving:
                self.drop(id)
        if len(self._open) >= MOST_OPEN:
            raise HTTPException(429, f"{MOST_OPEN} uploads are waiting for a job already.")
        id = secrets.token_hex(8)
        self._open[id] = Upload(self._folder / id / "uploaded")
        self._open[id].folder.mkdir(parents=True)
        return id

    async def receive(self, id: str, name: str, content: AsyncIterable[bytes]) -> int:
        """A file's size. It is there whole or not at all, and sending it again replaces it."""
        upload, path = self._find(id), _safe(name)
        if len(upload.sizes) >= MOST_FILES:
            raise HTTPException(413, f"An upload holds up to {MOST_FILES:,} files.")
        if upload.sizes.keys() & {key := path.as_posix().casefold()} and not (upload.folder / path).exists():
            raise InputError(f"{name!r} differs from another file of this upload only in its letter case.", "name")
        draft, size = upload.folder.with_name(secrets.token_hex(8)), 0
        upload.arriving.add(draft.name)
        try:
            async with await anyio.open_file(draft, "wb") as file:
                async for chunk in content:
                    size, upload.total = size + len(chunk), upload.total + len(chunk)
                    if upload.total > MOST_BYTES:
                        raise HTTPException(413, f"An upload holds up to {MOST_BYTES // 2**30} GiB.")
                    await file.write(chunk)
            _place(draft, upload.folder / path, name)
        except BaseException:
            draft.unlink(missing_ok=True)
            upload.total -= size
            raise
        finally:
            upload.arriving.discard(draft.name)
            upload.touched = time.monotonic()
        upload.total -= upload.sizes.get(key, 0)
        upload.sizes[key] = size
        return size

    def take(self, id: str) -> Path:
        """Its folder, whose parent is then the caller's to delete."""
        if not self._settled(id).sizes:
            raise InputError("This upload holds no files.", "upload")
        return self._open.pop(id).folder

    def drop(self, id: str) -> None:
        shutil.rmtree(self._settled(id).folder.parent, ignore_errors=True)
        del self._open[id]

    def _settled(self, id: str) -> Upload:
        if (upload := self._find(id)).arriving:
            raise OutOfTurnError("Files of this upload are still arriving.", "upload")
        return upload

    def _find(self, id: str) -> Upload:
        if id not in self._open:
            raise NotFoundError("There is no such upload. Each serves one job, within an hour.", "upload")
        return self._open[id]


def _safe(name: str) -> Path:
    parts = unicodedata.normalize("NFC", name).split("/")
    if (
        len(parts) > DEEPEST
        or len(name.encode()) > 1000
        or not all(0 < len(part.encode()) <= 255 for part in parts)
        or {".", ".."} & {*parts}
    ):
        raise InputError(f"Name a file as in tops/red.jpg, within {DEEPEST} folders and 255 bytes a part.", "name")
    # Escaped, not replaced, so that two names never become one.
    return Path(*(_UNSAFE.sub(lambda found: "".join(f"%{ord(sign):02X}" for sign in found[0]), part) for part in parts))


def _place(draft: Path, path: Path, name: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(path)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise InputError(f"{name!r} is both a file and a folder in this upload.", "name") from None
