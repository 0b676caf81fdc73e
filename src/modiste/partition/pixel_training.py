"""Training the paper's network, one per category, within a budget of time and from where it last stopped."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from modiste.arrays import Floats, Pixels
from modiste.encoders.runtimes import best_device
from modiste.partition.attributes import ATTRIBUTES
from modiste.partition.layers import seeded
from modiste.partition.pixel_encoders import UNITS, PixelEncoder
from modiste.partition.pixel_network import INDEPENDENCE_WEIGHT, PixelNetwork
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle

BATCH = 24
MOST_EPOCHS = 300
"""A small category stops here, whatever its budget."""
SAVE_SECONDS = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    seed: int
    steps: int = 0
    seconds: float = 0.0
    losses: Mapping[str, float] = field(default_factory=dict)
    weights: Mapping[str, NDArray[np.generic]] = field(default_factory=dict)
    moments: Mapping[str, Mapping[str, Mapping[str, Floats]]] = field(default_factory=dict)
    """Adam's state, by optimiser and parameter."""


class Trainee:
    """One category's network, with its checkpoint file."""

    def __init__(self, path: Path, snapshot: Snapshot) -> None:
        self.path, self.snapshot, self._device = path, snapshot, best_device()
        with seeded(snapshot.seed):
            self.network = PixelNetwork().to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimisers = self.network.optimisers()
        if snapshot.steps:
            own = self.network.state_dict()
            self.network.load_state_dict(
                {name: torch.tensor(snapshot.weights[name]).reshape(own[name].shape) for name in own}
            )
            for name, optimiser in self._optimisers.items():
                for index, parameter in enumerate(optimiser.param_groups[0]["params"]):
                    saved = snapshot.moments[name][str(index)]
                    # The fused step needs each moment laid out in memory as its parameter is.
                    state = {
                        key: torch.empty_like(parameter).copy_(torch.tensor(saved[key]))
                        for key in ("exp_avg", "exp_avg_sq")
                    }
                    optimiser.state[parameter] = state | {
                        "step": torch.tensor(saved["step"].item(), device=self._device)
                    }

    @classmethod
    def open(cls, path: Path, seed: int | None = None) -> Self:
        """From its checkpoint, unless that is missing, damaged or of another seed."""
        try:
            snapshot = load_bundle(path, Snapshot)
        except DamagedBundleError:
            snapshot = Snapshot(seed or 0)
        return cls(path, snapshot if seed in (None, snapshot.seed) else Snapshot(seed or 0))

    def wants_more(self, items: int, seconds: float) -> bool:
        done = self.snapshot
        return done.steps == 0 or (done.seconds < seconds and done.steps * BATCH < MOST_EPOCHS * max(items, BATCH))

    def train(
        self, pictures: Pixels, palettes: Floats, seconds: float, independence: float = INDEPENDENCE_WEIGHT
    ) -> None:
        """Until it has had `seconds` of training in all, counting earlier runs."""
        images = torch.from_numpy(pictures).to(self._device)
        themes = torch.from_numpy(_themes(palettes)).to(self._device)
        saved_at = self.snapshot.seconds
        self.network.train()
        with seeded(self.snapshot.seed + self.snapshot.steps):
            while self.wants_more(len(pictures), seconds):
                started, before = time.monotonic(), self.snapshot
                batch = torch.randint(len(images), (BATCH,)).to(self._device)
                losses = self.network.step(images[batch], themes[batch], self._optimisers, independence)
                smoothed = {name: 0.9 * before.losses.get(name, loss) + 0.1 * loss for name, loss in losses.items()}
                spent = before.seconds + time.monotonic() - started
                self.snapshot = replace(before, steps=before.steps + 1, seconds=spent, losses=smoothed)
                if spent - saved_at > SAVE_SECONDS or not self.wants_more(len(pictures), seconds):
                    saved_at = spent
                    self._save()
                    shown = ", ".join(f"{name} {loss:.3f}" for name, loss in smoothed.items())
                    log.info("%s, step %d, %.0f of %.0f s: %s", self.path.stem, before.steps + 1, spent, seconds, shown)

    def encoders(self) -> dict[str, PixelEncoder]:
        return {name: getattr(self.network, name).export() for name in ATTRIBUTES}

    @torch.no_grad()
    def shape_grid(self, codes: Floats, side: int) -> Pixels:
        """(side, side, height, width): masks decoded over the two directions in which `codes` vary most (Figure 3)."""
        spreads, directions = np.linalg.eigh(np.cov(codes.T, bias=True).reshape(UNITS, UNITS))
        steps = np.linspace(-2, 2, side)
        first, second = (directions[:, -rank] * max(spreads[-rank], 0) ** 0.5 for rank in (1, 2))
        points = codes.mean(axis=0) + steps[:, None, None] * second + steps[:, None] * first
        masks = self.network.eval().mask_decoder(torch.tensor(points.reshape(-1, UNITS)).float().to(self._device))
        return (255 * masks.sigmoid()).byte().reshape(side, side, *masks.shape[2:]).cpu().numpy()

    def _save(self) -> None:
        weights = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        moments = {
            name: {
                str(index): {key: value.cpu().numpy() for key, value in state.items()}
                for index, state in optimiser.state_dict()["state"].items()
            }
            for name, optimiser in self._optimisers.items()
        }
        save_bundle(self.path, replace(self.snapshot, weights=weights, moments=moments))


def _themes(palettes: Floats) -> Floats:
    """The colour label, from about -1 to 1. An item with under five colours repeats its first."""
    colours = np.where(palettes[..., 3:] > 0, palettes[..., :3], palettes[:, :1, :3])
    return ((colours - (50, 0, 0)) / (50, 25, 25)).reshape(len(palettes), -1).astype(np.float32)
