"""The paper's three encoders once trained, run with NumPy, and the pictures that they take."""

import io
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from modiste.arrays import Floats, Pixels, chunks
from modiste.partition.shots import Shots

SIDE = 128
UNITS = 100


@dataclass(frozen=True)
class Layer:
    weight: Floats
    """(inputs, outputs), with batch normalisation folded in."""
    bias: Floats


@dataclass(frozen=True)
class PixelEncoder:
    convolutions: Mapping[str, Layer]
    """By their number; each 4 by 4 with a stride of 2."""
    output: Layer

    def encode(self, pictures: Pixels) -> Floats:
        """From (items, SIDE, SIDE, 4) to (items, UNITS)."""
        return np.vstack([self._run(pictures[rows, ..., :3]) for rows in chunks(np.arange(len(pictures)), 32)])

    def _run(self, pixels: Pixels) -> Floats:
        maps = pixels.astype(np.float32) / 127.5 - 1
        for _, layer in sorted(self.convolutions.items()):
            padded = np.pad(maps, ((0, 0), (1, 1), (1, 1), (0, 0)))
            windows = sliding_window_view(padded, (4, 4), axis=(1, 2))[:, ::2, ::2].transpose(0, 1, 2, 4, 5, 3)
            flat = np.maximum(windows.reshape(-1, len(layer.weight)) @ layer.weight + layer.bias, 0)
            maps = flat.reshape(*windows.shape[:3], -1)
        return maps.transpose(0, 3, 1, 2).reshape(len(maps), -1) @ self.output.weight + self.output.bias


def framed(shots: Shots, row: int, side: int = SIDE) -> Pixels:
    """(side, side, 4): the item cut out and centred on white, with its mask. No backdrop reaches the network."""
    from PIL import Image

    photo, mask = (Image.open(io.BytesIO(shots.picture(row, kind))) for kind in ("working", "mask"))
    cut = Image.new("RGBA", photo.size, (255, 255, 255, 0))
    cut.paste(photo, mask=mask)
    bands = cut.crop(mask.getbbox()).split()
    width, height = (max(1, round(length * side / max(bands[0].size))) for length in bands[0].size)
    shrunk = Image.merge("RGBA", [band.resize((width, height)) for band in bands])
    square = Image.new("RGBA", (side, side), (255, 255, 255, 0))
    square.paste(shrunk, ((side - width) // 2, (side - height) // 2))
    return np.asarray(square)
