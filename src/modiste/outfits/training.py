"""Training the matching map. This is the only part of `outfits` that needs torch.

Each worn item is picked out, given the rest of its outfit, from the other items of its category in the
same batch. Batches are cut by period, so rivals are of the item's own season and turn up as often as
they are worn: neither popularity nor the date of a photo can win.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiste.arrays import Floats, Integers
from modiste.outfits.attributes import CATEGORIES
from modiste.outfits.matching_map import CODE_LENGTH, AttributeMap
from modiste.progress import Progress


class Size(NamedTuple):
    hidden: int
    code: int
    input_dropout: float
    hidden_dropout: float


SIZES = {"colour": Size(256, 64, 0.05, 0.15), "shape": Size(128, 32, 0.1, 0.15), "texture": Size(512, 128, 0.4, 0.3)}
EPOCHS = 30
LEAST_STEPS = 120
BATCH = 128
"""Outfits."""
ALONE = 0.5
"""The weight of each attribute's own loss. Without it texture, which sees the most, does all the work."""
LEVEL = 0.1
"""The weight that holds an average rival's odds at 1, so that scores compare between outfits."""
CONTEXT = 4
"""An item's matches are summed and divided by this, the usual number of other pieces."""


class AttributeNet(nn.Module):
    """`AttributeMap`, trainable. A category's own weights start at zero, so an unseen one gets the common rule."""

    def __init__(self, inputs: Floats, size: Size, per_feature: bool) -> None:
        super().__init__()
        self.size, kinds = size, len(CATEGORIES)
        self.mean = inputs.mean(axis=0)
        spread = inputs.std(axis=0)
        # A feature that hardly varies among worn items must not blow up on a new one.
        self.spread = np.maximum(spread if per_feature else spread.mean(), 0.1 * np.median(spread) + 1e-3)
        self.inputs = torch.from_numpy((inputs - self.mean) / self.spread).float()
        self.hidden, self.output = nn.Linear(inputs.shape[1], size.hidden), nn.Linear(size.hidden, size.code)
        self.category_bias = nn.Parameter(torch.zeros(kinds, size.hidden))
        self.common_metric = nn.Parameter(torch.ones(size.code))
        self.pair_metric = nn.Parameter(torch.zeros(kinds, kinds, size.code))

    def forward(self, items: Tensor, categories: Tensor) -> Tensor:
        inputs = _dropout(self.inputs[items], self.size.input_dropout)
        hidden = (self.hidden(inputs) + self.category_bias.index_select(0, categories)).relu()
        return CODE_LENGTH * functional.normalize(self.output(_dropout(hidden, self.size.hidden_dropout)))

    def metric(self) -> Tensor:
        return self.common_metric + (self.pair_metric + self.pair_metric.transpose(0, 1)) / 2

    @torch.no_grad()
    def export(self) -> AttributeMap:
        hidden = (self.hidden.weight.numpy() / self.spread).T
        bias = (self.hidden.bias + self.category_bias).numpy() - self.mean @ hidden
        metric = self.metric().numpy()
        arrays = hidden, bias, self.output.weight.numpy().T, self.output.bias.numpy(), metric, 0 * metric[..., 0]
        return AttributeMap(*(np.ascontiguousarray(array, np.float32) for array in arrays))


def train(
    inputs: Mapping[str, Floats],
    categories: Integers,
    outfits: Sequence[Integers],
    periods: Integers,
    seed: int,
    progress: Progress,
) -> dict[str, AttributeMap]:
    """`outfits` hold rows of `inputs` and `categories`; `periods` number them in order of time."""
    random = np.random.default_rng(seed)
    batches = -(-len(outfits) // BATCH)
    epochs = max(EPOCHS, -(-LEAST_STEPS // batches))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        nets = {name: AttributeNet(inputs[name], size, per_feature=name != "shape") for name, size in SIZES.items()}
        optimiser = torch.optim.AdamW(nn.ModuleDict(nets).parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=epochs * batches, pct_start=0.15)
        for epoch in range(epochs):
            by_period = np.array_split(np.argsort(periods + random.random(len(outfits))), batches)
            for number in random.permutation(batches):
                optimiser.zero_grad()
                _loss(
                    list(nets.values()), torch.from_numpy(categories), [outfits[i] for i in by_period[number]]
                ).backward()
                optimiser.step()
                schedule.step()
            progress("Learning", epoch + 1, epochs)
    wears = np.bincount(np.concatenate(outfits)).astype(np.float32)
    return {name: net.export().centred(inputs[name], categories, wears) for name, net in nets.items()}


def _loss(nets: Sequence[AttributeNet], categories: Tensor, outfits: Sequence[Integers]) -> Tensor:
    worn = torch.from_numpy(np.concatenate(outfits))
    owner = torch.repeat_interleave(torch.tensor([len(outfit) for outfit in outfits]))
    kind, by_category = categories[worn].sort(stable=True)
    worn, owner = worn[by_category], owner[by_category]
    items, place = worn.unique(return_inverse=True)
    itself = torch.eye(len(worn), dtype=torch.bool)
    together = (owner[:, None] == owner) & ~itself
    target, partner = together.nonzero().T
    groups = kind.unique_consecutive(return_counts=True)[1].tolist()

    codes, wanted = [], []
    for net in nets:
        code = net(items, categories[items]).index_select(0, place)
        metric = net.metric().flatten(0, 1).index_select(0, kind[target] * len(CATEGORIES) + kind[partner])
        context = torch.zeros_like(code).index_add(0, target, code.index_select(0, partner) * metric)
        codes.append(code.split(groups))
        wanted.append((context / CONTEXT).split(groups))

    loss, start = torch.zeros(()), 0
    for group, size in enumerate(groups):
        span, start = slice(start, start + size), start + size
        no_rival = (together[span, span] | (worn[span, None] == worn[span])) & ~itself[span, span]
        parts = torch.stack([context[group] @ code[group].T for context, code in zip(wanted, codes, strict=True)])
        logits = torch.cat([parts.sum(dim=0, keepdim=True), parts]).masked_fill(no_rival, -1e4)
        totals = logits.logsumexp(dim=2)
        misses = (totals - logits.diagonal(dim1=1, dim2=2)).sum(dim=1)
        level = totals[0] - (~no_rival).sum(dim=1).log()
        loss = loss + misses[0] + ALONE * misses[1:].sum() + LEVEL * level.square().sum()
    return loss / len(worn)


def _dropout(values: Tensor, share: float) -> Tensor:
    """Several times quicker on a CPU than torch's own, which draws its mask one value at a time."""
    return values * (torch.rand_like(values) > share) / (1 - share)
