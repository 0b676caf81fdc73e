"""The space in which colours are compared."""

import numpy as np

from modiste.arrays import Floats, Pixels

_COMPRESSION = 0.045
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
_TO_XYZ = np.array([[0.43395, 0.37622, 0.18983], [0.21267, 0.71516, 0.07217], [0.01776, 0.10948, 0.87276]], np.float32)
"""As shares of D65's white. OpenCV can do this too, but loading it would be a tenth of a search's time."""


def perceptual(rgb: Pixels) -> Floats:
    """CIELAB with chroma compressed as in DIN99, for any (..., 3) sRGB array.

    Plain CIELAB overstates the gaps between vivid colours beside those between near-greys, and clothes
    turn on the latter: black or navy, white or cream.
    """
    xyz = _LINEAR[rgb] @ _TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)
    chroma = _COMPRESSION * np.hypot(lab[..., 1:2], lab[..., 2:]) + 1e-6
    lab[..., 1:] *= np.log1p(chroma) / chroma
    return lab


def from_hex(code: str) -> Pixels:
    return np.frombuffer(bytes.fromhex(code.removeprefix("#")), np.uint8)


def to_hex(rgb: Floats | Pixels) -> str:
    return "#" + np.rint(rgb).astype(np.uint8).tobytes().hex()
