"""Small networks on top of an encoder: projectors, predictors and discriminators."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from dglssl.nn.activations import ACTIVATIONS, Activation, BatchNorm
from dglssl.nn.layers import glorot


def mlp(*widths: int, activation: Activation = "relu", norm: bool = False) -> nn.Sequential:
    """Linear maps through the given widths, with an activation between them and none at the end."""
    steps: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        if steps:
            steps += [BatchNorm(inputs)] * norm + [ACTIVATIONS[activation]()]
        steps.append(nn.Linear(inputs, outputs))
    return nn.Sequential(*steps)


class ResidualHead(nn.Module):
    """Three activated linear maps beside a linear shortcut."""

    def __init__(self, inputs: int, outputs: int, activation: Activation = "relu") -> None:
        super().__init__()
        self.deep = mlp(inputs, outputs, outputs, outputs, activation=activation)
        self.deep.append(ACTIVATIONS[activation]())
        self.shortcut = nn.Linear(inputs, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.deep(x) + self.shortcut(x)


class Bilinear(nn.Module):
    """The logit h W s + b of each row h against one summary s, or against a summary of its own."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = glorot(width, width)
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, summary: Tensor, *candidates: Tensor) -> list[Tensor]:
        key = summary @ self.weight
        return [(h @ key if key.dim() == 1 else (h * key).sum(-1)) + self.bias for h in candidates]
