"""Training LoRA weights within a time, and keeping those that validation likes best."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor

from modiste.arrays import Integers
from modiste.encoders.generator import half_precision
from modiste.progress import Progress

RANK = 16
ROUNDS, PATIENCE = 5, 2
WARM_UP = 5


def with_lora(model: Any, layers: list[str], seed: int) -> Any:
    torch.manual_seed(seed)
    return get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, lora_dropout=0.05, target_modules=layers))


def mixed_precision(device: str) -> AbstractContextManager[Any]:
    dtype = half_precision(device)
    return torch.autocast(device, dtype or torch.bfloat16, enabled=dtype is not None)


def batches(count: int, size: int, random: np.random.Generator) -> Iterator[Integers]:
    """Without end, each of `count` things once before any comes again."""
    while True:
        yield from np.array_split(random.permutation(count), max(1, count // size))


def train(
    model: Any,
    loss: Callable[[], Tensor],
    merit: Callable[[], float],
    rate: float,
    minutes: float,
    most_steps: int,
    progress: Progress,
) -> float:
    """Returns the best merit, at which it leaves the model. Validation is not counted in the time."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser, device = torch.optim.AdamW(weights, rate), weights[0].device.type
    best, kept, failures, steps, spent = -np.inf, list[Tensor](), 0, 0, 0.0
    for lap in range(1, ROUNDS + 1):
        model.train()
        while (done := max(spent / (60 * minutes), steps / most_steps)) < lap / ROUNDS:
            started, steps = time.monotonic(), steps + 1
            optimiser.param_groups[0]["lr"] = rate * min(1, steps / WARM_UP) * (1 - 0.9 * done)
            with mixed_precision(device):
                value = loss()
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            spent += time.monotonic() - started
            progress("Training", round(100 * done), 100)
        model.eval()
        with torch.no_grad(), mixed_precision(device):
            found = merit()
        if found > best or not kept:
            best, kept, failures = found, [weight.detach().clone() for weight in weights], 0
        elif (failures := failures + 1) == PATIENCE:
            break
    progress("Training", 100, 100)
    for weight, value in zip(weights, kept, strict=True):
        weight.data.copy_(value)
    return best
