"""How far `output(hidden)` is from some features. Wide sparse features are never rebuilt in full."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.linalg import vecdot

from dglssl.kernels import Features, SparseMatrix, dense
from dglssl.losses.contrast import mean
from dglssl.structure.feature_rows import squared_lengths

SHORTEST = 1e-6  # a product of two lengths


def squared_error(
    hidden: Tensor, output: nn.Linear, target: Features, columns: Tensor | None = None
) -> Tensor:
    """The rows' mean squared distance, over all columns or over those where `columns` is 1 and not 0."""
    weight: Tensor = output.weight
    bias: Tensor = output.bias
    if columns is not None:
        weight, bias = weight * columns[:, None], bias * columns
        target = target.scaled(cols=columns) if isinstance(target, SparseMatrix) else dense(target) * columns
    if not _wide_and_sparse(target, hidden):
        return (F.linear(hidden, weight, bias) - dense(target)).square().sum() / len(hidden)
    own, across, wanted = _inner_products(hidden, weight, bias, target)
    return mean(own - 2 * across + wanted)


def scaled_cosine_error(hidden: Tensor, output: nn.Linear, target: Features, gamma: float) -> Tensor:
    """The rows' mean (1 - cos)^gamma. A `gamma` above 1 lightens the rows that are already close."""
    _, cosines = row_errors(hidden, output, target)
    return mean((1 - cosines).clamp(min=0) ** gamma)


def row_errors(hidden: Tensor, output: nn.Linear, target: Features) -> tuple[Tensor, Tensor]:
    """Each rebuilt row's squared distance from its target, and its cosine with it."""
    own, across, wanted = _inner_products(hidden, output.weight, output.bias, target)
    return (own - 2 * across + wanted).clamp(min=0), across * (own * wanted).clamp(min=SHORTEST**2).rsqrt()


def _wide_and_sparse(target: Features, hidden: Tensor) -> bool:
    return isinstance(target, SparseMatrix) and target.shape[1] > hidden.shape[1]


def _inner_products(hidden: Tensor, weight: Tensor, bias: Tensor, target: Features) -> tuple[Tensor, ...]:
    """For each rebuilt row y and its target x: y.y, y.x and x.x."""
    if not _wide_and_sparse(target, hidden):
        rebuilt, wanted = F.linear(hidden, weight, bias).float(), dense(target)
        return vecdot(rebuilt, rebuilt), vecdot(rebuilt, wanted), vecdot(wanted, wanted)
    assert isinstance(target, SparseMatrix)
    own = vecdot(torch.addmm(2 * bias @ weight, hidden, weight.T @ weight), hidden) + bias @ bias
    across = vecdot(target @ weight, hidden) + (target @ bias[:, None])[:, 0]
    return own, across, squared_lengths(target)
