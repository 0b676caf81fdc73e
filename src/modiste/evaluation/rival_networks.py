"""The two rivals of Feng et al., section 4.2, that need training."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiste.arrays import Floats, Integers, Pixels
from modiste.outfits.history import History
from modiste.partition.layers import Dropout, dense, seeded

BATCH = 128


def autoencode(pictures: Pixels, seed: int, steps: int = 500) -> Floats:
    """(items, 100) codes from a plain dense autoencoder."""
    pixels = torch.from_numpy(pictures).flatten(1) / 255 - 0.75
    with seeded(seed):
        encoder, decoder = dense(pixels.shape[1], 256, 100), dense(100, 256, pixels.shape[1])
        optimiser = torch.optim.Adam(nn.ModuleList([encoder, decoder]).parameters(), 1e-3, fused=True)
        for _ in range(steps):
            batch = pixels[torch.randint(len(pixels), (BATCH,))]
            optimiser.zero_grad()
            functional.mse_loss(decoder(encoder(batch)), batch).backward()
            optimiser.step()
    return encoder(pixels).detach().numpy()


def train_grader(
    vectors: Floats, rows: Integers, history: History, seed: int, epochs: int = 30
) -> Callable[[Integers, Integers], Floats]:
    """Learns to tell outfits from copies with some pieces replaced. `rows` are those of `history.keys` in `vectors`."""
    inputs = torch.from_numpy((vectors - vectors.mean(axis=0)) / (vectors.std(axis=0) + 1e-6))
    random, categories, batches = np.random.default_rng(seed), history.categories, -(-len(history.outfits) // BATCH)
    with seeded(seed):
        embed = nn.Sequential(Dropout(0.3), dense(inputs.shape[1], 512, 128))
        grade = dense(256, 256, 1)
        networks = nn.ModuleList([embed, grade])
        optimiser = torch.optim.AdamW(networks.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=epochs * batches)

        def judged(means: Tensor) -> Tensor:
            """From the mean of the codes and of their squares."""
            mean, square = means.chunk(2, dim=1)
            return grade(torch.cat([mean, square - mean**2], dim=1))[:, 0]

        for _ in range(epochs):
            by_season = np.array_split(np.argsort(history.seasons + random.random(len(history.outfits))), batches)
            for number in random.permutation(batches):
                outfits = [history.outfits[row] for row in by_season[number]]
                worn, sizes = np.concatenate(outfits), torch.tensor([len(outfit) for outfit in outfits])
                others = np.empty(len(worn), np.intp)
                others[np.argsort(categories[worn], kind="stable")] = np.argsort(
                    categories[worn] + random.random(len(worn))
                )
                mixed = np.where(random.random(len(worn)) < 0.6, others, np.arange(len(worn)))
                codes = embed(inputs[rows[worn]])
                both, owners = torch.cat([codes, codes**2], dim=1), torch.repeat_interleave(sizes)
                real, fake = (
                    judged(torch.zeros(len(sizes), 256).index_add(0, owners, pieces) / sizes[:, None])
                    for pieces in (both, both.index_select(0, torch.from_numpy(mixed)))
                )
                optimiser.zero_grad()
                (functional.softplus(-real) + functional.softplus(fake)).mean().backward()
                optimiser.step()
                schedule.step()
    codes = networks.eval().requires_grad_(False)[0](inputs)
    both = torch.cat([codes, codes**2], dim=1)
    return lambda given, candidates: judged((both[given].sum(dim=0) + both[candidates]) / (len(given) + 1)).numpy()
