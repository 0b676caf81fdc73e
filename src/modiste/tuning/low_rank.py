"""Training LoRA weights within a time, and keeping those that validation likes best."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from modiste.arrays import Floats, Integers
from modiste.encoders.generator import half_precision
from modiste.progress import Progress
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle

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


@dataclass
class _State:
    """Training as it stood after a round."""

    task: str
    lap: int
    steps: int
    spent: float
    failures: int
    best: float
    latest: Floats
    kept: Floats
    """This and the last are all of the LoRA weights, end to end."""


class Budget(NamedTuple):
    rate: float
    minutes: float
    steps: int


def train(
    model: Any,
    loss: Callable[[], Tensor],
    merit: Callable[[], float],
    budget: Budget,
    task: str,
    path: Path,
    progress: Progress,
) -> float:
    """Returns the best merit, at which it leaves the model. Validation is not counted in the time.

    Each round is saved at `path`, from which the same `task` carries on after a kill.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser, device = torch.optim.AdamW(weights, budget.rate), weights[0].device.type

    def flattened() -> Floats:
        return parameters_to_vector(weights).detach().float().cpu().numpy()

    def restore(values: Floats) -> None:
        vector_to_parameters(torch.tensor(values, device=device), weights)

    task = hashlib.sha256(f"{task} {budget} {len(flattened())}".encode(errors="replace")).hexdigest()
    state, taken = _State(task, 0, 0, 0.0, 0, -np.inf, flattened(), flattened()), 0
    with suppress(DamagedBundleError):
        if (saved := load_bundle(path, _State)).task == task:
            restore((state := saved).latest)
    while state.lap < ROUNDS and state.failures < PATIENCE:
        model.train()
        state.lap += 1
        while (done := max(state.spent / (60 * budget.minutes), state.steps / budget.steps)) < state.lap / ROUNDS:
            started, taken = time.monotonic(), taken + 1
            optimiser.param_groups[0]["lr"] = budget.rate * min(1, taken / WARM_UP) * (1 - 0.9 * done)
            with mixed_precision(device):
                value = loss()
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            state.steps, state.spent = state.steps + 1, state.spent + time.monotonic() - started
            progress("Training", round(100 * done), 100)
        model.eval()
        with torch.no_grad(), mixed_precision(device):
            found = merit()
        state.latest, state.failures = flattened(), 0 if found > state.best else state.failures + 1
        if found > state.best:
            state.best, state.kept = found, state.latest
        save_bundle(path, state)
    progress("Training", 100, 100)
    restore(state.kept)
    return state.best
