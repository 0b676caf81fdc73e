"""Reading a text file as people save it."""

from pathlib import Path

import chardet

from modiste.errors import InputError

MAX_BYTES = 2**30


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than 1 GiB. Split it into smaller files.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        return content.decode(
            chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"] or ""
        )
    except (LookupError, UnicodeError):
        raise InputError(f"{path} is not a text file. Save it as CSV or plain text, in UTF-8.") from None


def read_lines(path: Path) -> list[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
