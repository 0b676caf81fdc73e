"""Small torch pieces that every trainer uses."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Several times quicker on a CPU than torch's own, which draws its mask one value at a time."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.share):
            return values
        return values * torch.rand_like(values).gt_(self.share).div_(1 - self.share)


def dense(*widths: int) -> nn.Sequential:
    """Fully connected layers, with a rectifier between each two."""
    layers = [layer for a, b in pairwise(widths) for layer in (nn.Linear(a, b), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def mixed_precision(device: str) -> AbstractContextManager[Any]:
    """bfloat16, on a GPU that computes in it. On a CPU, layers this small gain nothing."""
    if device == "cuda" and torch.cuda.is_bf16_supported(False):
        return torch.autocast(device, torch.bfloat16)
    return nullcontext()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch, and leave the caller's own random state as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield
