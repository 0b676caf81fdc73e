"""Flat samples of cloth. A woven one is a draft: which thread lies on top, and the colour of each thread."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Integers
from modiste.vision.colour_space import from_hex

Lift = Callable[[Integers, Integers], Flags]
"""For a warp and a weft thread's numbers, whether the warp lies on top."""


def _plain(warp: Integers, weft: Integers) -> Flags:
    return (warp + weft) % 2 == 0


def _twill(warp: Integers, weft: Integers) -> Flags:
    return (warp + weft) % 4 < 2


def _warp_faced_twill(warp: Integers, weft: Integers) -> Flags:
    return (warp + weft) % 4 < 3


def _herringbone(warp: Integers, weft: Integers) -> Flags:
    return (np.where(warp // 8 % 2, 1 - warp, warp) + weft) % 4 < 2


def _sett(*bands: tuple[int, int]) -> list[int]:
    """A repeat of thread colours, from (colour number, threads) bands."""
    return [colour for colour, threads in bands for _ in range(threads)]


_TARTAN = _sett((0, 20), (1, 10), (0, 3), (1, 10), (0, 6), (2, 2), (0, 6), (1, 10), (0, 3), (1, 10))
DRAFTS: dict[str, tuple[Lift, list[int], list[int], float]] = {
    # name: lift, warp colours, weft colours, how uneven the yarn is
    "poplin": (_plain, [0], [0], 0.01),
    "linen": (_plain, [0], [0], 0.05),
    "twill": (_twill, [0], [0], 0.02),
    "denim": (_warp_faced_twill, [0], [1], 0.09),
    "herringbone": (_herringbone, [0], [1], 0.05),
    "houndstooth": (_twill, _sett((0, 4), (1, 4)), _sett((0, 4), (1, 4)), 0.02),
    "gingham": (_plain, _sett((0, 8), (1, 8)), _sett((0, 8), (1, 8)), 0.015),
    "tartan": (_twill, _TARTAN, _TARTAN, 0.03),
    "pinstripe": (_warp_faced_twill, _sett((0, 9), (1, 1)), [0], 0.015),
    "stripe": (_warp_faced_twill, _sett((0, 4), (1, 4)), [0], 0.01),
    "breton": (lambda warp, weft: _plain(warp, weft) & (weft % 14 < 9), [0], _sett((0, 9), (1, 5)), 0.015),
    "straw": (lambda warp, weft: _plain(warp // 4, weft // 4), [0], [1], 0.07),
}


def cloth(name: str, colours: Sequence[str], size: int, pitch: float, seed: int = 0) -> Floats:
    """A (size, size, 3) sample from 0 to 1, with threads `pitch` pixels apart."""
    random = np.random.default_rng(seed)
    dyes = np.stack([from_hex(colour) for colour in colours]).astype(np.float32) / 255
    down, across = (axis / np.float32(pitch) for axis in np.ogrid[:size, :size])
    if name in DRAFTS:
        return _woven(name, dyes, across, down, random)
    relief = SURFACES[name](across, down) * (1 + 0.025 * noise((size, size), pitch / 2, random))
    sample = dyes[0] * relief[..., None] + 0.06 * (relief[..., None] - 1)
    if name == "dots":
        spot = np.hypot((across + 7 * (down // 12)) % 14 - 7, down % 12 - 6)
        sample += (dyes[1] - sample) * np.clip((2.4 - spot) * pitch, 0, 1)[..., None]
    return sample.astype(np.float32)


def noise(shape: tuple[int, int], grain: float | tuple[float, float], random: np.random.Generator) -> Floats:
    """Smooth noise of about unit spread, with features `grain` pixels tall and wide."""
    cells = np.maximum(2, np.divide(shape, grain)).astype(int)
    return np.asarray(
        cv2.resize(random.standard_normal(cells, np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32
    )


def _woven(name: str, dyes: Floats, across: Floats, down: Floats, random: np.random.Generator) -> Floats:
    lift, warp_sett, weft_sett, slub = DRAFTS[name]
    warp, weft = across.astype(np.intp), down.astype(np.intp)
    on_top = lift(warp, weft)
    dye = np.where(on_top, np.take(warp_sett, warp, mode="wrap"), np.take(weft_sett, weft, mode="wrap"))
    pitch = 1 / float(across[0, 1])
    yarn = np.where(
        on_top, *(noise(on_top.shape, grain, random) for grain in ((14 * pitch, pitch), (pitch, 14 * pitch)))
    )
    roundness = np.sin(np.pi * (np.where(on_top, across, down) % 1))
    relief = (0.93 + 0.08 * roundness + 0.04 * on_top + slub * yarn)[..., None]
    return (dyes[dye] * relief + 0.06 * (relief - 1)).astype(np.float32)


def _stitches(across: Floats, down: Floats) -> Floats:
    """Stocking stitch: columns of small Vs."""
    leg = np.abs(across / 2 % 2 - 1)
    return 0.8 + 0.24 * np.sqrt(np.abs(np.sin(np.pi * leg) * np.sin(np.pi * (down / 3 + 0.9 * leg))))


def _cable(across: Floats, down: Floats) -> Floats:
    offset = across % 24 - 12
    twist = np.abs(np.sin(np.pi * (down / 13 + offset / 16))) ** 0.6
    rope = np.sqrt(np.clip(1 - (offset / 7.5) ** 2, 0, 1)) * twist
    rib = np.clip(1 - ((np.abs(offset) - 12) / 2.5) ** 2, 0, 1)
    return (0.82 + 0.24 * np.maximum(rope, rib)) * (0.5 + 0.5 * _stitches(2 * across, 2 * down))


SURFACES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "knit": _stitches,
    "cable": _cable,
    "rib": lambda across, down: 0.8 + 0.25 * np.abs(np.sin(across * np.pi / 4)) + 0 * down,
    "corduroy": lambda across, down: 0.72 + 0.36 * np.abs(np.sin(across * np.pi / 3)) + 0 * down,
    **dict.fromkeys(("satin", "leather", "suede", "metal", "dots"), lambda across, down: 1 + 0 * (across + down)),
}
"""Cloths that are a relief in one colour."""

SHEEN = {"satin": 0.32, "leather": 0.2, "metal": 0.75}
"""How strongly a cloth throws back highlights. The rest are matte."""
