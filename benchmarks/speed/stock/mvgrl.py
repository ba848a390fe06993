"""MVGRL at its published settings, which crop the graph. That is other work than dglssl's."""

from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.speed.stock.parts import Stock, cross_entropy
from dglssl.kernels import SparseMatrix
from dglssl.structure import ppr


class MVGRL(Stock):
    """Weighted views need no layer of either library. It is lent dglssl's sparse diffusion."""

    def build(self, hidden: int, layers: int) -> None:
        adjacency = self.data.adjacency()
        self.views = SparseMatrix.from_scipy(adjacency).looped.symmetric_normalised.to_scipy(), ppr(adjacency)
        self.encoder = nn.ModuleList(nn.Linear(self.x.shape[1], hidden) for _ in self.views)
        self.activations = nn.ModuleList(nn.PReLU() for _ in self.views)
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(hidden, hidden)))

    def loss(self, graph: Any) -> Tensor:
        size = min(self.options["crop_size"], len(self.x))
        starts = torch.randint(len(self.x) - size + 1, (self.options["crops"],)).tolist()
        return torch.stack([self.crop_loss(slice(start, start + size)) for start in starts]).mean()

    def crop_loss(self, crop: slice) -> Tensor:
        x, encoded = self.x[crop], []
        inputs = x, x[torch.randperm(len(x))]
        for view, linear, activate in zip(self.views, self.encoder, self.activations, strict=True):
            part = view[crop, crop]
            operator = torch.sparse_csr_tensor(
                part.indptr, part.indices, part.data, part.shape, dtype=x.dtype, check_invariants=False
            )
            encoded.append([activate(operator @ linear(each)) for each in inputs])
        keys = [self.weight @ real.mean(0).sigmoid() for real, _ in reversed(encoded)]
        first, second = (
            cross_entropy(*(h @ key for h in pair)) for pair, key in zip(encoded, keys, strict=True)
        )
        return (first + second) / 4
