"""The space in which colours are compared."""

import cv2
import numpy as np

from modiste.arrays import Floats, Pixels

_COMPRESSION = 0.045


def perceptual(rgb: Pixels) -> Floats:
    """CIELAB with chroma compressed as in DIN99, for any (..., 3) sRGB array.

    Plain CIELAB overstates the gaps between vivid colours beside those between near-greys, and clothes
    turn on the latter: black or navy, white or cream.
    """
    column = rgb.reshape(-1, 1, 3).astype(np.float32) / 255
    lab = np.asarray(cv2.cvtColor(column, cv2.COLOR_RGB2Lab), np.float32).reshape(rgb.shape)
    chroma = _COMPRESSION * np.hypot(lab[..., 1:2], lab[..., 2:]) + 1e-6
    lab[..., 1:] *= np.log1p(chroma) / chroma
    return lab


def from_hex(code: str) -> Pixels:
    return np.frombuffer(bytes.fromhex(code.removeprefix("#")), np.uint8)


def to_hex(rgb: Floats | Pixels) -> str:
    return "#" + np.rint(rgb).astype(np.uint8).tobytes().hex()
