"""Hu et al.'s H-GCN: graph convolutions down through ever coarser graphs, and back up."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from dglssl.kernels import Features, Pattern, SparseMatrix, dropout
from dglssl.nn.layers import GCNLayer
from dglssl.structure import contracted, super_nodes

LARGEST_GROUP, SIZE_WIDTH = 50, 5


@dataclass(frozen=True)
class Level:
    operator: SparseMatrix
    sizes: Tensor  # the given graph's nodes in each of this one's
    members: SparseMatrix  # a row for each node of the next level, which lists those that it merges


def hierarchy(adjacency: SparseMatrix, depth: int) -> list[Level]:
    """The graph and its `depth` coarsenings."""
    links, sizes = adjacency.to_scipy(), np.ones(len(adjacency), np.int64)
    levels, device = [], adjacency.device
    for _ in range(depth + 1):
        groups = super_nodes(links, sizes, LARGEST_GROUP)
        shape = (int(groups.max()) + 1, len(groups))
        members, _ = Pattern.from_pairs(torch.from_numpy(groups), torch.arange(len(groups)), shape)
        operator = SparseMatrix.from_scipy(links).to(device).looped.symmetric_normalised
        operator = replace(operator, symmetric=adjacency.pattern.symmetric)  # spares a transposed copy
        levels.append(Level(operator, torch.from_numpy(sizes).to(device), SparseMatrix(members).to(device)))
        links, sizes = contracted(links, groups), np.bincount(groups, sizes).astype(np.int64)
    return levels


class Channels(nn.Module):
    """A learned mix of several graph convolutions, each with its ReLU."""

    def __init__(self, inputs: int, width: int, channels: int) -> None:
        super().__init__()
        self.convolve = GCNLayer(inputs, channels * width)
        self.mix = nn.Parameter(torch.full((channels,), channels**-0.5))

    def forward(self, operator: SparseMatrix, x: Features) -> Tensor:
        """As one product, the mix needs no reordered copy of the channels."""
        h = self.convolve(operator, x).relu_()
        return h @ torch.kron(self.mix[:, None], torch.eye(h.shape[1] // len(self.mix), device=h.device))


class HierarchicalGCN(nn.Module):
    """Merged nodes sum their vectors on the way down. On the way up each adds its group's to its own.

    A layer on a coarse graph also reads an embedding of each node's size.
    """

    def __init__(
        self, inputs: int, width: int, outputs: int, depth: int, channels: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = dropout
        self.sizes = nn.Embedding(LARGEST_GROUP + 1, SIZE_WIDTH)
        nn.init.normal_(self.sizes.weight, std=0.01)
        self.first, self.last = Channels(inputs, width, channels), GCNLayer(width, outputs)
        self.down, self.up = (
            nn.ModuleList(Channels(width + SIZE_WIDTH, width, channels) for _ in range(count))
            for count in (depth - 1, depth)
        )

    def forward(self, levels: list[Level], x: Features) -> Tensor:
        """A row for every node."""
        rate = self.dropout * self.training
        skips = [self.first(levels[0].operator, dropout(x, rate))]
        for layer, finer, level in zip(self.down, levels, levels[1:], strict=False):
            skips.append(self._convolve(layer, level, finer.members @ skips[-1]))
        h = levels[-2].members @ skips[-1]
        for layer, level, finer in zip(self.up, levels[::-1], levels[-2::-1], strict=False):
            h = finer.members.T @ self._convolve(layer, level, h) + skips.pop()
        return self.last(levels[0].operator, dropout(h, rate))

    def _convolve(self, layer: nn.Module, level: Level, h: Tensor) -> Tensor:
        return layer(level.operator, torch.cat([h, self.sizes(level.sizes)], dim=1))
