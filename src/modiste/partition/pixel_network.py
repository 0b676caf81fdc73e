"""The partitioned embedding network of Feng et al., Table 1, and its loss, Eq. 2."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from modiste.partition.independence import Predictors, normalised
from modiste.partition.layers import Dropout, dense, mixed_precision
from modiste.partition.pixel_encoders import SIDE, UNITS, Layer, PixelEncoder

LABEL_WEIGHT = 2.0
INDEPENDENCE_WEIGHT = 0.7
"""Alpha and beta of Eq. 2."""
THEME = 15
"""Five ranked colours of three numbers each."""
FOOLING = 0.05
"""The GAN's share of the colour loss. The rest ties a theme to its own item, which a GAN alone would not."""
DIVERGENCE = 0.002
"""The weight of the VAE's divergence per unit, beside its loss per pixel."""


class Enet(nn.Module):
    """Convolution, batch normalisation and ReLU, with 30% dropout in the first three, then one dense layer."""

    def __init__(self, filters: Sequence[int], outputs: int = UNITS) -> None:
        super().__init__()
        self.stages = nn.Sequential(
            *(
                nn.Sequential(nn.Conv2d(a, b, 4, 2, 1), nn.BatchNorm2d(b), Dropout(0.3 if depth < 3 else 0), nn.ReLU())
                for depth, (a, b) in enumerate(pairwise([3, *filters]))
            )
        )
        self.output = nn.Linear(filters[-1] * (SIDE >> len(filters)) ** 2, outputs)
        self._gain = self.output.in_features**-0.5 * 16  # Or Adam's first steps throw so wide a layer far off.

    def forward(self, pixels: Tensor) -> Tensor:
        return self.output(self.stages(pixels).flatten(1) * self._gain)

    @torch.no_grad()
    def export(self) -> PixelEncoder:
        stages: Any = self.eval().stages
        fused = [fuse_conv_bn_eval(stage[0], stage[1]) for stage in stages]
        layers = [_layer(conv.weight.permute(2, 3, 1, 0).flatten(0, 2), conv.bias) for conv in fused]
        output = _layer(self.output.weight[:UNITS].T * self._gain, self.output.bias[:UNITS])
        return PixelEncoder({str(depth): layer for depth, layer in enumerate(layers)}, output)


class PixelNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.colour = Enet([16, 32, 64])
        self.shape = Enet([16, 32, 64, 64], 2 * UNITS)  # A mean and a log-variance.
        self.texture = Enet([32, 64, 128, 128, 128])
        self.decoder = _upsampler(3 * UNITS, [128, 128, 64, 32, 3], normalise=False)
        self.theme_generator = dense(UNITS, 64, 32, THEME)
        self.mask_decoder = _upsampler(UNITS, [64, 64, 32, 1], normalise=True)
        self.critic = dense(THEME, 256, 128, 64, 1)
        self.predictors = Predictors([UNITS] * 3)

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        adversaries = {"critic": self.critic, "predictors": self.predictors}
        own = nn.ModuleList(child for name, child in self.named_children() if name not in adversaries)
        groups = {"embedding": own, **adversaries}
        return {name: torch.optim.Adam(net.parameters(), 1e-3, (0.8, 0.99), fused=True) for name, net in groups.items()}

    def step(
        self, pictures: Tensor, themes: Tensor, optimisers: dict[str, torch.optim.Optimizer], independence: float
    ) -> dict[str, float]:
        """One turn each for the critic, the predictors and the rest, on (batch, SIDE, SIDE, 4) bytes."""
        pixels, masks = pictures.permute(0, 3, 1, 2).float().div(255).split([3, 1], dim=1)
        pixels = (2 * pixels - 1).contiguous(memory_format=torch.channels_last)
        with mixed_precision(pixels.device.type):
            colour, texture = self.colour(pixels), self.texture(pixels)
            shape, log_variance = self.shape(pixels).float().chunk(2, dim=1)
            log_variance = (log_variance - 3).clamp(-10, 3)
            drawn = shape + torch.randn_like(shape) * (log_variance / 2).exp()
            picture, outline = self.decoder(torch.cat([colour, drawn, texture], dim=1)), self.mask_decoder(drawn)
            generated = self.theme_generator(colour).float()

        optimisers["critic"].zero_grad()
        critic = (
            functional.softplus(-self.critic(themes)).mean()
            + functional.softplus(self.critic(generated.detach())).mean()
        )
        critic.backward()
        optimisers["critic"].step()

        divergence = (shape.square() + log_variance.exp() - log_variance - 1).mean() / 2
        losses = {
            "picture": functional.mse_loss(picture.float(), pixels),
            "colour": functional.l1_loss(generated, themes)
            + FOOLING * functional.softplus(-self.critic(generated)).mean(),
            "shape": functional.binary_cross_entropy_with_logits(outline.float(), masks) + DIVERGENCE * divergence,
            "dependence": self.predictors.contest(
                [normalised(p) for p in (colour, shape, texture)], optimisers["predictors"]
            )
            / 3,
        }
        labels = (losses["colour"] + losses["shape"]) / 3  # Eq. 2 divides by all three parts, though one has no label.
        optimisers["embedding"].zero_grad()
        (losses["picture"] + LABEL_WEIGHT * labels + independence * losses["dependence"]).backward()
        optimisers["embedding"].step()
        losses["critic"] = critic
        return dict(zip(losses, torch.stack(list(losses.values())).tolist(), strict=True))  # One wait for the card.


def _upsampler(units: int, filters: Sequence[int], normalise: bool) -> nn.Sequential:
    """From a code, by way of a small grid, to a picture of full size."""
    start = SIDE >> len(filters)
    layers = [nn.Linear(units, filters[0] * start**2), nn.Unflatten(1, (filters[0], start, start)), nn.ReLU()]
    for depth, (a, b) in enumerate(pairwise([filters[0], *filters])):
        layers.append(nn.ConvTranspose2d(a, b, 4, 2, 1))
        if depth < len(filters) - 1:
            layers += [nn.BatchNorm2d(b), Dropout(0.3 if depth else 0), nn.ReLU()] if normalise else [nn.ReLU()]
    return nn.Sequential(*layers)


def _layer(weight: Tensor, bias: Tensor) -> Layer:
    return Layer(weight.cpu().contiguous().numpy(), bias.cpu().numpy())
