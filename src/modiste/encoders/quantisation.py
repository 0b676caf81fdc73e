"""Eight-bit matrix products, with outlier channels smoothed into the weights first.

A few channels of a transformer run tens of times larger than the rest, and would take the whole 8-bit
range. Each input channel is divided by a factor that its weights are multiplied by (SmoothQuant, Xiao et
al. 2023). After a layer norm the channel is also centred, and both steps fold into the norm for free.
"""

from collections.abc import Callable, Sequence
from typing import cast

import torch
from torch import Tensor, nn

from modiste.encoders.towers import Block

MIGRATION = 0.6
"""The share of each channel's range that moves into the weights."""


class Int8Linear(nn.Module):
    """A linear layer that exports as ONNX Runtime's fused quantise-and-multiply. It runs only there."""

    def __init__(self, weight: Tensor, bias: Tensor, rescale: Tensor | None) -> None:
        super().__init__()
        self.step = nn.Buffer(weight.abs().amax(dim=1).clamp(min=1e-12) / 127)
        self.weight = nn.Buffer((weight.T / self.step).round().to(torch.int8).contiguous())
        self.bias = nn.Buffer(bias)
        self.rescale = None if rescale is None else nn.Buffer(rescale)

    def forward(self, tokens: Tensor) -> Tensor:
        if self.rescale is not None:
            tokens = tokens * self.rescale
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (tokens, self.weight, self.step, None, self.bias),
            dtype=tokens.dtype,
            shape=(tokens.shape[0], self.weight.shape[1]),
            version=1,
        )


def quantise(blocks: Sequence[Block], calibrate: Callable[[], object]) -> None:
    """Replace the blocks' linear layers, given a function that runs them on typical inputs."""
    ranges: dict[nn.Module, list[Tensor]] = {}

    def observe(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        ranges.setdefault(layer, []).extend(inputs[0].aminmax(dim=0))

    for block in blocks:
        for layer in block.linears.values():
            layer.register_forward_pre_hook(observe)
    calibrate()
    for block in blocks:
        norms = {"qkv": block.attention_norm, "up": block.mlp_norm}
        for name, layer in list(block.linears.items()):
            low, high = torch.stack(ranges.pop(layer)).aminmax(dim=0)
            block.linears[name] = _smoothed(cast(nn.Linear, layer), low, high, norms.get(name))


def _smoothed(layer: nn.Linear, low: Tensor, high: Tensor, norm: nn.LayerNorm | None) -> Int8Linear:
    centre = torch.zeros_like(low) if norm is None else (low + high) / 2
    reach = torch.maximum(high - centre, centre - low)
    # A channel that calibration left quiet may still fire on a real photo, so none is amplified far.
    reach = reach.clamp(min=max(float(reach.median()), 1e-6))
    factor = reach**MIGRATION / layer.weight.abs().amax(dim=0).clamp(min=1e-3) ** (1 - MIGRATION)
    if norm is not None:
        norm.weight.copy_(norm.weight / factor)
        norm.bias.copy_((norm.bias - centre) / factor)
    return Int8Linear(layer.weight * factor, layer.bias + layer.weight @ centre, 1 / factor if norm is None else None)
