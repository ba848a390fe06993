"""A shortcut around a graph convolution."""

import torch
from torch import Tensor

from dglssl.batch import Batch
from dglssl.kernels import Features, SparseMatrix, dense, take_rows
from dglssl.nn.layers import Layer, glorot


class Residual(Layer):
    """Adds each node's own input to the layer's output, through a linear map if the widths differ."""

    def __init__(self, layer: Layer, inputs: int, outputs: int) -> None:
        super().__init__()
        self.layer, self.shortcut = layer, None if inputs == outputs else glorot(inputs, outputs)

    def operator(self, batch: Batch) -> SparseMatrix:  # type: ignore[override]
        return self.layer.operator(batch)

    @property
    def weight(self) -> Tensor:  # type: ignore[override]
        """The layer's map and the shortcut's side by side, for a caller that projects once for two views."""
        inner = self.layer.weight
        shortcut = torch.eye(len(inner), device=inner.device) if self.shortcut is None else self.shortcut
        return torch.cat([inner, shortcut], dim=1)

    def aggregate(self, operator: SparseMatrix, projected: Tensor) -> Tensor:
        inner, own = projected.tensor_split([self.layer.weight.shape[1]], dim=1)
        return self.layer.aggregate(operator, inner) + own[: len(operator)]

    def forward(self, operator: SparseMatrix, x: Features) -> Tensor:
        own = take_rows(x, torch.arange(len(operator), device=operator.device))
        return self.layer(operator, x) + (dense(own) if self.shortcut is None else own @ self.shortcut)
