"""How well each part of an embedding can be predicted from the other two."""

import numpy as np
import torch

from modiste.outfits.scorer import Pieces
from modiste.partition.attributes import ATTRIBUTES
from modiste.partition.independence import Predictors, normalised
from modiste.partition.layers import seeded

LEAST_ITEMS = 40


def predictability(pieces: Pieces, seed: int = 0, steps: int = 300) -> dict[str, float]:
    """Per attribute, the share of its variance within a category that a fresh probe explains on unseen items.

    0 is independence. The probe trains on three fifths of a category, stops by a fourth and is read on the fifth.
    """
    explained, sizes = [], []
    for category in np.unique(pieces["categories"]):
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(pieces["categories"] == category))
        if len(rows) < LEAST_ITEMS:
            continue
        parts = [normalised(torch.from_numpy(pieces[name][rows])) for name in ATTRIBUTES]
        fifth = len(rows) // 5
        test, check, train = (
            [part[span] for part in parts] for span in (slice(fifth), slice(fifth, 2 * fifth), slice(2 * fifth, None))
        )
        with seeded(seed):
            probes = Predictors([part.shape[1] for part in parts])
            optimiser, curve = torch.optim.Adam(probes.parameters(), 1e-3, fused=True), []
            for step in range(steps):
                batch = torch.randint(len(train[0]), (128,))
                optimiser.zero_grad()
                probes.errors([part[batch] for part in train]).sum().backward()
                optimiser.step()
                if step % 10 == 0:
                    curve.append([probes.errors(split).tolist() for split in (check, test)])
        checked, tested = np.array(curve).swapaxes(0, 1)
        errors = tested[checked.argmin(axis=0), np.arange(len(parts))]
        explained.append(1 - errors / [float(part.square().mean()) for part in test])
        sizes.append(len(rows))
    return dict(zip(ATTRIBUTES, np.average(explained, 0, sizes).round(3).tolist(), strict=True)) if sizes else {}
