"""Merging like tokens inside the image tower, so that its later layers have fewer to work on."""

import torch
from torch import Tensor


def merge(tokens: Tensor, sizes: Tensor, anchors: int, keep: int) -> tuple[Tensor, Tensor]:
    """Fold (n, width) tokens into the first `anchors`, untouched, and `keep` others.

    A token stays if folding it into any earlier one would lose much, by Ward's criterion. Every token
    then joins its nearest survivor. Returns the merged tokens and their sizes.
    """
    free, weight = tokens[anchors:].float(), sizes[anchors:].float()
    lengths = free.square().sum(dim=1)
    distances = lengths[:, None] + lengths - 2 * free @ free.T
    loss = distances * (weight[:, None] * weight) / (weight[:, None] + weight)
    novelty = (loss + torch.full_like(loss, 1e30).triu()).amin(dim=1)
    survivors = novelty.topk(keep).indices
    joins = distances[:, survivors].argmin(dim=1)
    members = (joins == torch.arange(keep, device=tokens.device)[:, None]) * weight
    # Of two identical survivors the second gets no members; the floor keeps it finite and unheard.
    merged_sizes = members.sum(dim=1).clamp(min=1e-4)
    merged = members @ free / merged_sizes[:, None]
    return (
        torch.cat([tokens[:anchors], merged.to(tokens.dtype)]),
        torch.cat([sizes[:anchors], merged_sizes.to(sizes.dtype)]),
    )
