"""Decoding a photo to upright sRGB, at the size that Modiste works with."""

import io
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from modiste.arrays import Flags, Pixels
from modiste.errors import PhotoError
from modiste.sources.photo_files import FORMATS, MAX_PIXELS, prepare_pillow

GARMENT_SIZE = 512
SWATCH_SIZE = 2048
MIN_SIDE = 8
STREAMED_FROM = 40_000_000
"""Pixels. A larger photo is shrunk as it is read, and only one at a time."""

prepare_pillow()
_ONE_LARGE = threading.Lock()
_SRGB = ImageCms.createProfile("sRGB")


@dataclass(frozen=True)
class Photo:
    image: Image.Image
    """Upright sRGB with no metadata; transparent parts are white."""
    cutout: Flags | None
    """Where it is opaque, if its maker cut the item out."""
    reduced: bool
    """Whether the file holds more pixels than `image`."""


def decode(source: Path | bytes, size: int = GARMENT_SIZE) -> Photo:
    """Read a photo, whatever its name says it is, and shrink it to at most `size` pixels a side."""
    try:
        # Given a path, Pillow maps a raw TIFF into memory, and garbles it if it is rotated.
        with (
            io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file,
            Image.open(file, formats=FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if image.width * image.height <= STREAMED_FROM:
                return _prepare(image, size)
            with _ONE_LARGE:
                return _streamed(source, size) if image.format in ("PNG", "TIFF") else _prepare(image, size)
    except PhotoError:
        raise
    except UnidentifiedImageError:
        raise PhotoError("not a photo in a format that Modiste reads") from None
    except Image.DecompressionBombError:
        raise PhotoError(f"larger than {MAX_PIXELS // 10**6} megapixels") from None
    except Exception as error:  # Pillow's decoders answer damaged files with errors of many types.
        raise PhotoError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from error


def shrunk(pixels: Pixels, size: int) -> Pixels:
    """At most `size` pixels a side, and never enlarged."""
    scale = size / max(pixels.shape[:2])
    if scale >= 1:
        return pixels
    width, height = (max(1, round(side * scale)) for side in pixels.shape[1::-1])
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def as_file(pixels: Pixels | Flags, format: str, **options: int) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, format, **options)
    return content.getvalue()


def _streamed(source: Path | bytes, size: int) -> Photo:
    """Pillow would hold every pixel of a scan, and libvips holds a few rows."""
    import pyvips

    pyvips.cache_set_max(0)
    opened = (
        pyvips.Source.new_from_memory(source) if isinstance(source, bytes) else pyvips.Source.new_from_file(str(source))
    )
    small = pyvips.Image.thumbnail_source(opened, size, output_profile="srgb", fail_on="truncated")
    with Image.open(io.BytesIO(small.write_to_buffer(".png", compression=0, keep="none"))) as image:
        return replace(_prepare(image, size), reduced=True)


def _prepare(image: Image.Image, size: int) -> Photo:
    scale = min(1, size / max(image.size))
    target = round(image.width * scale), round(image.height * scale)
    if min(target) < MIN_SIDE:
        raise PhotoError(f"too small or too narrow to show anything ({image.width} by {image.height} pixels)")
    image.draft(None, target)  # A JPEG then decodes at a half, a quarter or an eighth of its size.
    image.load()
    profile = image.info.get("icc_profile")
    image = _eight_bit(image)
    image.thumbnail((size, size), Image.Resampling.BICUBIC)
    image = ImageOps.exif_transpose(image)

    alpha = image.getchannel("A") if image.mode in ("RGBA", "LA") else None
    rgb, cutout = _srgb(image if alpha is None else image.convert(image.mode[:-1]), profile), None
    if alpha is not None:
        rgb = Image.composite(rgb, Image.new("RGB", rgb.size, "white"), alpha)
        cutout = _cutout(np.asarray(alpha) >= 128)
    rgb.info.clear()
    return Photo(rgb, cutout, scale < 1)


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it.
        grey = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
        grey.info["exif"] = image.getexif().tobytes()
        return grey
    if image.has_transparency_data:
        return image.convert("LA" if image.mode in ("L", "LA") else "RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB")
        except ImageCms.PyCMSError:
            converted = None  # As in a browser, a profile that is damaged or for another mode is ignored.
        if converted is not None:
            return converted
    return image.convert("RGB")


def _cutout(opaque: Flags) -> Flags | None:
    """Transparency marks the item unless it only pads a rectangular photo or rounds its corners."""
    box_area = opaque.any(axis=0).sum() * opaque.any(axis=1).sum()
    return opaque if 0 < opaque.sum() < 0.97 * box_area else None
