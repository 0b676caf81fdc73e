"""The one pass over a photo."""

from pathlib import Path

import numpy as np
from PIL import Image

from modiste.arrays import Flags, Pixels
from modiste.encoders.encoder import Encoder, Seen
from modiste.errors import PhotoError
from modiste.ingest.guessing import Guesser
from modiste.records import Category
from modiste.store.photos import FLAT, REGIONS, SWATCH, Analysis, Features, Picture, Treatment
from modiste.vision import blobs, masks
from modiste.vision.palette import find_palette, named_palette, palette_array
from modiste.vision.photos import GARMENT_SIZE, SWATCH_SIZE, as_file, decode, shrunk
from modiste.vision.silhouette import silhouette
from modiste.vision.worn import WITHOUT, garment_on

THUMBNAIL_SIZE = 192


class Analyser:
    """Safe to share between threads, and nearly all of its time is spent outside the interpreter's lock."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._guesser = encoder, Guesser(encoder)

    @property
    def threads(self) -> int:
        return self._encoder.threads

    def analyse(self, content: bytes | Path, treatment: Treatment, drawn: bytes | Path | None = None) -> Analysis:
        """A swatch is all foreground, and is kept larger. `drawn` is a mask that the user has made."""
        photo = decode(content, SWATCH_SIZE if treatment.region == SWATCH else GARMENT_SIZE)
        working = np.asarray(photo.image)
        pixels = shrunk(working, GARMENT_SIZE)
        seen = self._encoder.see(Image.fromarray(pixels))
        guesses = self._guesser.guess(seen.vector, masks.evenness(pixels, seen.regions))
        looks_like = next(iter(guesses))
        region = treatment.region or REGIONS[looks_like]
        if region == SWATCH and treatment.region is None and photo.reduced:
            working = np.asarray(decode(content, SWATCH_SIZE).image)

        cutout = None if photo.cutout is None else blobs.resize(photo.cutout, pixels.shape)
        if drawn is not None:
            mask = _drawn_mask(drawn, pixels)
        elif region == SWATCH:
            mask = np.ones(pixels.shape[:2], np.bool_) if cutout is None else cutout
        else:
            mask, region = self._garment(pixels, seen, cutout, looks_like, region)
        colours = named_palette(treatment.dyes.split(",")) if treatment.dyes else find_palette(pixels, mask)
        return Analysis(
            treatment._replace(region=region),
            self._encoder.spec.checkpoint.fingerprint,
            guesses,
            colours,
            Features(seen.vector[None], palette_array(colours)[None], silhouette(mask)[None]),
            pictures_of(working, mask) | {"working": as_file(working, "JPEG", quality=92, subsampling=0)},
        )

    def _garment(
        self, pixels: Pixels, seen: Seen, cutout: Flags | None, looks_like: Category, region: str
    ) -> tuple[Flags, str]:
        """With nobody in it, one mask serves every category."""
        mask = masks.find_mask(pixels, seen.regions, looks_like) if cutout is None else cutout
        if not self._guesser.shows_a_person(seen.vector, looks_like):
            return mask, FLAT
        garment = garment_on(pixels, mask, region) if region in WITHOUT else None
        return mask if garment is None else garment, region


def pictures_of(working: Pixels, mask: Flags) -> dict[Picture, bytes]:
    return {
        "thumbnail": as_file(shrunk(shrunk(working, GARMENT_SIZE), THUMBNAIL_SIZE), "JPEG", quality=85),
        "mask": as_file(blobs.resize(mask, working.shape), "PNG", compress_level=1),
    }


def _drawn_mask(drawn: bytes | Path, pixels: Pixels) -> Flags:
    """The opaque part of a cut-out, or else the light part."""
    picture = decode(drawn)
    mask = np.asarray(picture.image.convert("L")) > 127 if picture.cutout is None else picture.cutout
    if abs(np.log(mask.shape[0] / mask.shape[1] * pixels.shape[1] / pixels.shape[0])) > 0.03:
        raise PhotoError(f"not the shape of the photo, which is {pixels.shape[1]} by {pixels.shape[0]}")
    if not (mask := blobs.resize(mask, pixels.shape)).any():
        raise PhotoError("all black; paint the item white")
    return mask
