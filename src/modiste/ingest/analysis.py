"""The one pass over a photo."""

import numpy as np
from PIL import Image

from modiste.encoders.encoder import Encoder
from modiste.ingest.guessing import Guesser
from modiste.records import Category
from modiste.store.photos import Analysis, Features
from modiste.vision import blobs, masks
from modiste.vision.palette import find_palette, palette_array
from modiste.vision.photos import GARMENT_SIZE, SWATCH_SIZE, as_file, decode, shrunk
from modiste.vision.silhouette import silhouette

THUMBNAIL_SIZE = 192


class Analyser:
    """Safe to share between threads, and nearly all of its time is spent outside the interpreter's lock."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._guesser = encoder, Guesser(encoder)

    def analyse(self, content: bytes, digest: str, swatch: bool | None) -> Analysis:
        """A `swatch` is all foreground, and is kept larger. With None, the photo decides."""
        photo = decode(content, SWATCH_SIZE if swatch else GARMENT_SIZE)
        working = np.asarray(photo.image)
        pixels = shrunk(working, GARMENT_SIZE)
        seen = self._encoder.see(Image.fromarray(pixels))
        guesses = self._guesser.guess(seen.vector, masks.evenness(pixels, seen.regions))
        looks_like = next(iter(guesses))
        if swatch is None:
            swatch = looks_like is Category.FABRIC
            if swatch and photo.reduced:
                working = np.asarray(decode(content, SWATCH_SIZE).image)

        if photo.cutout is not None:
            mask = blobs.resize(photo.cutout, pixels.shape)
        elif swatch:
            mask = np.ones(pixels.shape[:2], np.bool_)
        else:
            mask = masks.find_mask(pixels, seen.regions, looks_like)
        colours = find_palette(pixels, mask)
        return Analysis(
            digest,
            swatch,
            guesses,
            colours,
            Features(seen.vector[None], palette_array(colours)[None], silhouette(mask)[None]),
            {
                "thumbnail": as_file(shrunk(pixels, THUMBNAIL_SIZE), "JPEG", quality=85),
                "mask": as_file(blobs.resize(mask, working.shape), "PNG", compress_level=1),
                "working": as_file(working, "JPEG", quality=92, subsampling=0),
            },
        )
