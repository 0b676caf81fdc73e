"""Telling a photo from any other file."""

import warnings
from functools import cache
from pathlib import Path, PurePath

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF", "BMP")
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".gif", ".bmp")
MAX_PIXELS = 300_000_000
RAW_SUFFIXES = (".arw", ".cr2", ".dng", ".nef", ".orf", ".pef", ".rw2", ".srw")
"""A camera's raw file is a TIFF that holds only a preview which Pillow can read."""


def is_photo_name(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES


def is_photo(path: Path) -> bool:
    """By its header, whatever its name."""
    from PIL import Image

    prepare_pillow()
    try:
        if not path.is_file() or path.suffix.lower() in RAW_SUFFIXES:
            return False
        Image.open(path, formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except Exception:  # Pillow's readers answer other files with errors of many types.
        return False
    return True


@cache
def prepare_pillow() -> None:
    import pi_heif
    from PIL import Image

    pi_heif.register_heif_opener()
    warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS is the limit.
    if Image.MAX_IMAGE_PIXELS:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS // 2)  # It refuses at twice this.
