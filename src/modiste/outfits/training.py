"""Training the default method's encoders and matching map.

Each worn item is picked out, given the rest of its outfit, from the other items of its category in the
same batch. Batches are cut by season, so rivals are of the item's own time and turn up as often as they
are worn: neither popularity nor the date of a photo can win. Texture is also held still under recolouring,
and made unpredictable from colour and shape.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiste.arrays import Floats, Integers
from modiste.encoders.runtimes import best_device
from modiste.outfits.history import History
from modiste.outfits.matching_map import CODE_LENGTH, MatchingMap, PartEncoder
from modiste.partition.attributes import CATEGORIES
from modiste.partition.erasure import Recoloured, colour_eraser
from modiste.partition.independence import Predictors, normalised
from modiste.partition.layers import Dropout, mixed_precision, seeded
from modiste.progress import Progress


class Size(NamedTuple):
    hidden: int
    code: int
    heads: int
    input_dropout: float
    hidden_dropout: float


SIZES = {
    "colour": Size(256, 64, 4, 0.05, 0.2),
    "shape": Size(128, 32, 2, 0.1, 0.15),
    "texture": Size(512, 128, 8, 0.4, 0.3),
}
EPOCHS = 24
LEAST_STEPS = 60
ENOUGH = 240_000
"""Outfits seen, over all epochs. A longer history gets fewer epochs, down to one."""
WORTH_A_GPU = 20_000
"""Outfits. Steps are small, so a card takes a while to repay its start."""
BATCH = 128
"""Outfits."""
SAMPLE = 96
"""Recoloured copies, and rejected looks, in a step."""
CONTEXT = 4
"""An item's matches are summed and divided by this, the usual number of other pieces."""
SLOPE_PACE = 6.0
"""The heads' slopes have further to go than any other weight, so they move this much faster."""

# The weights of the losses beside that of picking the worn item.
ALONE = 0.5
"""Each attribute picks on its own too. Without this, texture, which sees the most, does all the work."""
STEADY = 0.5
"""Holds an item's texture code still when the item is recoloured."""
INDEPENDENT = 0.1


class AttributeNet(nn.Module):
    """A `PartEncoder` and its map. A category's own weights start at zero, so an unseen one gets the common rule."""

    def __init__(self, inputs: Floats, size: Size, mixing: Floats | None = None, per_feature: bool = True) -> None:
        """`mixing` is a fixed linear map that the inputs go through first."""
        super().__init__()
        self._mean = inputs.mean(axis=0)
        mixing = np.eye(inputs.shape[1], dtype=np.float32) if mixing is None else mixing
        spread = ((inputs - self._mean) @ mixing).std(axis=0)
        # A feature that hardly varies among worn items must not blow up on a new one.
        self._whitening = mixing / np.maximum(spread if per_feature else spread.mean(), 0.1 * np.median(spread) + 1e-3)
        self.hidden, self.output = nn.Linear(inputs.shape[1], size.hidden), nn.Linear(size.hidden, size.code)
        self.drop_inputs, self.drop_hidden = Dropout(size.input_dropout), Dropout(size.hidden_dropout)
        self.category_bias = nn.Parameter(torch.zeros(len(CATEGORIES), size.hidden))
        self.common_metric = nn.Parameter(torch.ones(size.code))
        self.pair_metric = nn.Parameter(torch.zeros(len(CATEGORIES), len(CATEGORIES), size.code))
        self.knees = nn.Parameter(torch.zeros(size.heads))
        self.slopes = nn.Parameter(0.1 * (-1.0) ** torch.arange(size.heads))

    def standardised(self, inputs: Floats) -> Tensor:
        return torch.as_tensor((inputs - self._mean) @ self._whitening, dtype=torch.float32)

    def forward(self, inputs: Tensor, categories: Tensor) -> Tensor:
        with mixed_precision(inputs.device.type):
            hidden = (self.hidden(self.drop_inputs(inputs)) + self.category_bias.index_select(0, categories)).relu()
            codes = self.output(self.drop_hidden(hidden))
        return CODE_LENGTH * functional.normalize(codes.float())

    def metric(self) -> Tensor:
        return self.common_metric + (self.pair_metric + self.pair_metric.transpose(0, 1)) / 2

    def match(self, asked: Tensor, offered: Tensor) -> Tensor:
        """As `MatchingMap.offer`, for codes `asked` that already carry their metric."""
        first, second = (codes.unflatten(1, (len(self.knees), -1)).transpose(0, 1) for codes in (asked, offered))
        bent = torch.baddbmm(-self.knees[:, None, None], first, second.mT).relu_()
        return asked @ offered.T + torch.tensordot(SLOPE_PACE * self.slopes, bent, 1)

    @torch.no_grad()
    def export(self) -> tuple[PartEncoder, MatchingMap]:
        self.cpu()
        hidden = self._whitening @ self.hidden.weight.numpy().T
        bias = (self.hidden.bias + self.category_bias).numpy() - self._mean @ hidden
        arrays = hidden, bias, self.output.weight.numpy().T, self.output.bias.numpy()
        metric, knees, slopes = (
            values.detach().numpy() for values in (self.metric(), self.knees, SLOPE_PACE * self.slopes)
        )
        encoder = PartEncoder(*(np.array(array, np.float32, order="C") for array in arrays))
        return encoder, MatchingMap(metric, knees, slopes, np.zeros(metric.shape[:2], np.float32))


class Sample(NamedTuple):
    """Some of the worn items, or all if they are few: what is measured once is measured on these."""

    rows: Integers
    inputs: Mapping[str, Floats]
    recoloured: Recoloured


Inputs = Callable[[Tensor], Sequence[Tensor]]
"""From worn items to each net's standardised inputs."""


class Looks:
    """A batch of looks, flattened to their pieces and sorted by category, with each attribute's codes."""

    def __init__(
        self, nets: Sequence[AttributeNet], inputs: Inputs, categories: Tensor, looks: Sequence[Integers]
    ) -> None:
        worn = torch.as_tensor(np.concatenate(looks))
        owners = torch.as_tensor(np.repeat(np.arange(len(looks)), [len(look) for look in looks]))
        self.kinds, order = categories[worn].sort(stable=True)
        self._nets, self.worn, self._owners = nets, worn[order], owners[order]
        self._together = (self._owners[:, None] == self._owners).fill_diagonal_(False)
        items, place = self.worn.unique(return_inverse=True)
        self.codes = [
            net(own, categories[items]).index_select(0, place) for net, own in zip(nets, inputs(items), strict=True)
        ]

    def picking_loss(self, weights: Tensor) -> Tensor:
        loss = torch.zeros(())
        for span, parts in self._odds():
            no_rival = (self._together[span, span] | (self.worn[span, None] == self.worn[span])).fill_diagonal_(False)
            logits = torch.cat([parts.sum(dim=0, keepdim=True), parts]).masked_fill(no_rival, -1e4)
            misses = -logits.log_softmax(dim=2).diagonal(dim1=1, dim2=2) @ weights[self._owners[span]]
            loss = loss + misses[0] + ALONE * misses[1:].sum()
        return loss / len(self.worn)

    def rejection_loss(self, rejected: int) -> Tensor:
        """For the last `rejected` looks: falls as their pieces' odds fall below an average rival's."""
        margins = torch.cat([(odds := parts.sum(dim=0)).diagonal() - odds.mean(dim=1) for _, parts in self._odds()])
        sizes = torch.bincount(self._owners)
        means = torch.zeros(len(sizes)).index_add(0, self._owners, margins) / sizes
        return functional.softplus(means[-rejected:]).mean()

    def _odds(self) -> Iterator[tuple[slice, Tensor]]:
        """Per category: its pieces, and (attributes, pieces, pieces) log-odds of the second in the first's place."""
        start, metrics = 0, [net.metric() for net in self._nets]
        for kind, size in zip(
            *(values.tolist() for values in self.kinds.unique_consecutive(return_counts=True)), strict=True
        ):
            span, start = slice(start, start + size), start + size
            partners = self._together[span].any(dim=0).nonzero()[:, 0]
            context, kinds = self._together[span][:, partners] / CONTEXT, self.kinds[partners]
            asked = (
                code.index_select(0, partners) * metric[kind].index_select(0, kinds)
                for code, metric in zip(self.codes, metrics, strict=True)
            )
            yield (
                span,
                context
                @ torch.stack(
                    [net.match(own, code[span]) for net, own, code in zip(self._nets, asked, self.codes, strict=True)]
                ),
            )


def train(
    sample: Sample,
    read: Callable[[Integers], Mapping[str, Floats]],
    history: History,
    seed: int,
    progress: Progress,
    independent: bool,
) -> dict[str, tuple[PartEncoder, MatchingMap]]:
    """Each attribute's encoder and map. Unless the sample is every worn item, each batch is `read` in its turn."""
    random, outfits, rejected = np.random.default_rng(seed), history.outfits, history.rejected
    batches, (_, given, recoloured) = -(-len(outfits) // BATCH), sample
    epochs = max(min(EPOCHS, -(-ENOUGH // len(outfits))), -(-LEAST_STEPS // batches))
    device = best_device() if len(outfits) >= WORTH_A_GPU else "cpu"
    with seeded(seed), torch.device(device) if device != "cpu" else nullcontext():
        categories, weights = torch.as_tensor(history.categories), torch.as_tensor(history.weights, dtype=torch.float32)
        colour, shape, texture = nets = (
            AttributeNet(given["colour"], SIZES["colour"]),
            AttributeNet(given["shape"], SIZES["shape"], per_feature=False),
            AttributeNet(given["texture"], SIZES["texture"], colour_eraser(given["texture"], recoloured)),
        )

        def standardised(raw: Mapping[str, Floats]) -> list[Tensor]:
            return [net.standardised(raw[name]) for name, net in zip(SIZES, nets, strict=True)]

        held = standardised(given) if len(sample.rows) == len(history.keys) else None

        def inputs(items: Tensor) -> list[Tensor]:
            return [own[items] for own in held] if held else standardised(read(items.cpu().numpy()))

        copies, originals = map(texture.standardised, (recoloured.vectors, given["texture"][recoloured.rows]))
        kinds = categories[torch.as_tensor(sample.rows[recoloured.rows])]
        predictors = Predictors([size.code for size in SIZES.values()])
        adversary = torch.optim.Adam(predictors.parameters(), 2e-3, fused=True)
        optimiser = torch.optim.AdamW(nn.ModuleList(nets).parameters(), weight_decay=0.15, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=epochs * batches, pct_start=0.15)
        for epoch in range(epochs):
            by_season = np.array_split(np.argsort(history.seasons + random.random(len(outfits))), batches)
            for step, batch in enumerate((by_season[number] for number in random.permutation(batches)), 1):
                looks = Looks(nets, inputs, categories, [outfits[row] for row in batch])
                loss = looks.picking_loss(weights[torch.as_tensor(batch)])
                some = torch.randint(len(copies), (SAMPLE,))
                loss = loss + STEADY * _drift(texture, copies[some], originals[some], kinds[some])
                if independent:
                    loss = loss + INDEPENDENT * predictors.contest(_contested(looks), adversary)
                if rejected:
                    refused = [rejected[row] for row in random.permutation(len(rejected))[:SAMPLE]]
                    among = Looks(nets, inputs, categories, [*(outfits[row] for row in batch[:SAMPLE]), *refused])
                    loss = loss + min(1, 2 * len(rejected) / len(outfits)) * among.rejection_loss(len(refused))
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()
                progress("Learning", epoch * batches + step, epochs * batches)
    return {"colour": colour.export(), "shape": shape.export(), "texture": texture.export()}


def _drift(net: AttributeNet, copies: Tensor, originals: Tensor, categories: Tensor) -> Tensor:
    """How far recoloured copies' codes lie from their originals', with dropout off."""
    before, after = net.eval()(torch.cat([originals, copies]), categories.repeat(2)).chunk(2)
    net.train()
    return (before - after).square().sum(dim=1).mean() / CODE_LENGTH**2


def _contested(looks: Looks) -> list[Tensor]:
    """Only texture gives way: colour and shape are defined by what they see, and shape would just fall silent."""
    some = torch.randperm(len(looks.worn))[:256]
    colour, shape, texture = (normalised(code.index_select(0, some), looks.kinds[some]) for code in looks.codes)
    return [colour.detach(), shape.detach(), texture]
