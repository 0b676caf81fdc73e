"""Copies of a library's photos in other colours, which show what colour does to a vector."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from modiste.arrays import Flags, Floats, Integers, Pixels
from modiste.encoders.encoder import Encoder
from modiste.partition.erasure import Recoloured
from modiste.partition.shots import Shots
from modiste.progress import Progress
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.vision.photos import decode

MOST = 1200
PER_ITEM = 4
SAVED_EVERY = 100
COLOURFUL = 12
"""The chroma above which turning an item's hue changes it."""


@dataclass(frozen=True)
class Kept:
    copies: Integers
    vectors: Floats


def recolour(shots: Shots, keys: Integers, encoder: Encoder, cache: Path, progress: Progress) -> Recoloured:
    """A copy depends on its photo alone, so those in `cache` are not encoded again."""
    chroma = np.linalg.norm(shots.features.palettes[:, 0, 1:3], axis=1)
    copies = (keys[:, None] * PER_ITEM + np.arange(PER_ITEM)).ravel()
    # A fixed shuffle, so that a few more outfits change few of the choices. Colourful items come up more.
    lottery = copies * (5**0.5 - 1) / 2 % 1 / np.repeat(np.where(chroma > COLOURFUL, 4, 1), PER_ITEM)
    chosen = np.sort(np.argsort(lottery)[:MOST])
    known: dict[int, Floats] = {}
    with suppress(DamagedBundleError):
        kept = load_bundle(cache, Kept)
        known = dict(zip(kept.copies.tolist(), kept.vectors, strict=True))

    def encode(place: int) -> Floats:
        row, random = place // PER_ITEM, np.random.default_rng(copies[place])
        pixels = np.asarray(decode(shots.picture(row, "working")).image)
        if chroma[row] > COLOURFUL and random.random() < 0.85:
            return encoder.see(Image.fromarray(turn_hue(pixels, random.uniform(40, 320)))).vector
        mask = (
            np.asarray(Image.open(io.BytesIO(shots.picture(row, "mask"))).convert("L").resize(pixels.shape[1::-1])) > 0
        )
        return encoder.see(Image.fromarray(_dye(pixels, mask, random))).vector

    if missing := [place for place in chosen.tolist() if copies[place] not in known]:
        encoder.prepare(len(missing))
        with ThreadPoolExecutor(encoder.threads) as pool:
            for done, (place, vector) in enumerate(zip(missing, pool.map(encode, missing), strict=True), 1):
                known[int(copies[place])] = vector
                progress("Recolouring photos", done, len(missing))
                if done % SAVED_EVERY == 0:
                    save_bundle(cache, Kept(np.array(list(known)), np.stack(list(known.values()))))
    vectors = np.stack([known[copy] for copy in copies[chosen].tolist()])
    if missing:
        save_bundle(cache, Kept(copies[chosen], vectors))
    return Recoloured(chosen // PER_ITEM, vectors)


def turn_hue(pixels: Pixels, degrees: float) -> Pixels:
    hsv = np.asarray(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2HSV), np.float32)
    hsv[..., 0] = (hsv[..., 0] + degrees) % 360
    return cv2.convertScaleAbs(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), alpha=255).astype(np.uint8)


def _dye(pixels: Pixels, mask: Flags, random: np.random.Generator) -> Pixels:
    """Move the item to another colour, keeping its folds and print. As in a shop, most dyes are near grey."""
    lab = np.asarray(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab), np.float32)
    chroma, hue = min(60, random.exponential(14)), random.uniform(0, 2 * np.pi)
    target = np.array([10 + 84 * random.beta(0.6, 0.6), chroma * np.cos(hue), chroma * np.sin(hue)], np.float32)
    lab += cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.6)[..., None] * (target - np.median(lab[mask], axis=0))
    lab[..., 0] = lab[..., 0].clip(0, 100)
    return cv2.convertScaleAbs(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), alpha=255).astype(np.uint8)
