"""The two towers of a SigLIP or CLIP checkpoint, restated for one photo or one text at a time.

The CPU runs their ONNX export and CUDA runs them as they are, so both compute the same thing.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from modiste.encoders.token_merging import merge

MERGES = {4: (1, 7, 80), 6: (3, 4, 0), 8: (3, 4, 0)}
"""Layer: (n, d, more). After its attention, n tokens in d stay, and so many `more`. The first takes few from a photo
that thinning has already spared its backdrop."""
REGION_LAYER = 4
"""The layer whose tokens tell a garment from a floor: the last to see every token that came in."""


class Block(nn.Module):
    """A transformer layer, in two halves so that tokens can be merged between them."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.self_attn
        self.heads: int = attention.num_heads
        self.attention_norm: nn.LayerNorm = layer.layer_norm1
        self.mlp_norm: nn.LayerNorm = layer.layer_norm2
        self.activation = layer.mlp.activation_fn
        if type(self.activation).__name__ == "GELUTanh":
            self.activation = nn.GELU("tanh")
        parts = [(attention.q_proj, attention.scale), (attention.k_proj, 1), (attention.v_proj, 1)]
        qkv = _linear(torch.cat([p.weight * s for p, s in parts]), torch.cat([p.bias * s for p, s in parts]))
        self.linears = nn.ModuleDict(
            {"qkv": qkv, "out": attention.out_proj, "up": layer.mlp.fc1, "down": layer.mlp.fc2}
        )

    def attend(self, tokens: Tensor, bias: Tensor | None) -> Tensor:
        qkv = self.linears["qkv"](self.attention_norm(tokens))
        queries, keys, values = qkv.unflatten(1, (3 * self.heads, -1)).transpose(0, 1).chunk(3)
        logits = queries @ keys.mT
        weights = (logits if bias is None else logits + bias).softmax(dim=-1)
        return tokens + self.linears["out"]((weights @ values).transpose(0, 1).flatten(1))

    def transform(self, tokens: Tensor) -> Tensor:
        return tokens + self.linears["down"](self.activation(self.linears["up"](self.mlp_norm(tokens))))


class AttentionPool(nn.Module):
    """SigLIP's pooling head. Its query is a constant, so the key projection folds into it."""

    def __init__(self, head: Any) -> None:
        super().__init__()
        attention = head.attention
        weights = attention.in_proj_weight.unflatten(0, (3, attention.num_heads, -1))
        biases = attention.in_proj_bias.unflatten(0, (3, attention.num_heads, -1))
        query = (weights[0] @ head.probe.flatten() + biases[0]) * attention.head_dim**-0.5
        self.probes = nn.Buffer(torch.einsum("hd,hdw->hw", query, weights[1]))
        self.value_weights = nn.Buffer(weights[2].mT.contiguous())
        self.value_biases = nn.Buffer(biases[2].flatten().clone())
        self.out, self.norm, self.mlp = attention.out_proj, head.layernorm, head.mlp

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        read = (self.probes @ tokens.T + bias).softmax(dim=-1) @ tokens
        pooled = self.out((read[:, None] @ self.value_weights).reshape(1, -1) + self.value_biases)
        return (pooled + self.mlp(self.norm(pooled)))[0]


class ImageTower(nn.Module):
    """From `patches.Tokens` to the photo's vector and a (tokens, width) description of each region."""

    def __init__(self, model: Any, mean: Sequence[float], std: Sequence[float], anchors: list[int] | None) -> None:
        super().__init__()
        vision, self.is_clip = model.vision_model, model.config.model_type == "clip"
        self.anchors = anchors
        convolution, places = vision.embeddings.patch_embedding, vision.embeddings.position_embedding.weight
        # Rescaling and normalising the pixels fold into the patch projection.
        weight = convolution.weight.permute(0, 2, 3, 1) / torch.tensor(std)
        shift = -(weight * torch.tensor(mean)).sum(dim=(1, 2, 3))
        self.project = _linear(weight.flatten(1) / 255, shift if convolution.bias is None else shift + convolution.bias)
        self.blocks = [Block(layer) for layer in vision.encoder.layers]
        self.layers = nn.ModuleList(self.blocks)
        self.norm = vision.post_layernorm
        if self.is_clip:
            self.class_token = nn.Buffer((vision.embeddings.class_embedding + places[0])[None])
            self.first_norm, self.projection, places = vision.pre_layrnorm, model.visual_projection, places[1:]
        else:
            self.pool = AttentionPool(vision.head)
        self.places = nn.Buffer(places.clone())

    def forward(self, patches: Tensor, positions: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.project(patches.to(self.places.dtype)) + self.places[positions]
        sizes = sizes.to(tokens.dtype)
        if self.is_clip:
            tokens = self.first_norm(torch.cat([self.class_token, tokens]))
            sizes = torch.cat([sizes.new_ones(1), sizes])
        regions = tokens
        for depth, block in enumerate(self.blocks):
            tokens = block.attend(tokens, sizes.log())
            if depth <= REGION_LAYER:
                regions = tokens
            if self.anchors is not None and depth in MERGES:
                free, (share, whole, more) = tokens.shape[0] - len(self.anchors), MERGES[depth]
                keep = torch.sym_min(free, (share * free + whole - 1) // whole + more)
                tokens, sizes = merge(tokens, sizes, len(self.anchors), keep)
            tokens = block.transform(tokens)
        if self.is_clip:
            return self.projection(self.norm(tokens[:1]))[0], regions[1:]
        return self.pool(self.norm(tokens), sizes.log()), regions


class TextTower(nn.Module):
    """From a text's word embeddings, padded to full length, and its last token's place, to its vector.

    The embedding table stays outside, where a query reads only the rows it needs.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        text, self.is_clip = model.text_model, model.config.model_type == "clip"
        self.places = nn.Buffer(text.embeddings.position_embedding.weight.clone())
        self.blocks = [Block(layer) for layer in text.encoder.layers]
        self.layers = nn.ModuleList(self.blocks)
        self.norm = text.final_layer_norm
        self.projection = model.text_projection if self.is_clip else text.head
        length = len(self.places)
        self.causal = nn.Buffer(torch.full((length, length), -1e4).triu(1))

    def forward(self, words: Tensor, last: Tensor) -> Tensor:
        tokens = words.to(self.places.dtype) + self.places
        for block in self.blocks:
            tokens = block.transform(block.attend(tokens, self.causal if self.is_clip else None))
        return self.projection(self.norm(tokens[last]))[0]


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = nn.Parameter(weight.contiguous(), False), nn.Parameter(bias, False)
    return layer
