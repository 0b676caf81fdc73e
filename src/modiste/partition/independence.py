"""The adversarial predictors that keep parts apart (Feng et al., Eq. 3 and 4). Both methods train with them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from modiste.partition.layers import dense


class Predictors(nn.Module):
    """Pnet of Table 1, one for each part: it predicts that part from the others."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.nets = nn.ModuleList(dense(sum(widths) - width, 256, 128, width) for width in widths)

    def errors(self, parts: Sequence[Tensor]) -> Tensor:
        """For each of the `normalised` parts, the share of its variance that its predictor misses."""
        others = ([*parts[:index], *parts[index + 1 :]] for index in range(len(parts)))
        guesses = (net(torch.cat(rest, dim=1)) for net, rest in zip(self.nets, others, strict=True))
        return torch.stack([(guess.float() - part).square().mean() for guess, part in zip(guesses, parts, strict=True)])

    def contest(self, parts: Sequence[Tensor], optimiser: torch.optim.Optimizer) -> Tensor:
        """Step the predictors on Eq. 3, then return the encoders' loss, Eq. 4, which is 0 when all fail."""
        optimiser.zero_grad()
        self.errors([part.detach() for part in parts]).sum().backward()
        optimiser.step()
        # A predictor that does worse than guessing the mean has been fooled, not starved: that earns nothing.
        return (1 - self.errors(parts).clamp(max=1)).sum()


def normalised(part: Tensor, categories: Tensor | None = None) -> Tensor:
    """Centred within each category, and of unit variance. Without this the encoders win Eq. 4 by growing."""
    if categories is None:
        centred = part.float() - part.float().mean(dim=0)
    else:
        members = (categories == categories.unique()[:, None]).float()
        centred = part - members.T @ (members @ part / members.sum(dim=1, keepdim=True))
    return centred / (centred.square().mean() + 1e-8).sqrt()
