"""Reading a text file as people save it."""

from pathlib import Path

import charset_normalizer

from modiste.errors import InputError

MAX_BYTES = 2**30
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Given more to choose from, detection misreads short Western files, such as "crème" as Czech."""


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} holds more than 1 GiB. Split it into smaller files.")


def read_text(path: Path) -> str:
    try:
        check_size(path, path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    text = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=0.5).best()
    if text is None:
        raise InputError(f"{path} is not a text file that Modiste can read. Save it as CSV or plain text, in UTF-8.")
    return str(text)


def read_lines(path: Path) -> list[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def opening(path: Path) -> bytes:
    """A file's first ASCII signs, whatever its encoding, by which to tell its kind. Empty for anything but a file."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(8000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
