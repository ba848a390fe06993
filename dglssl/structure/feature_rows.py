"""Some rows of any kind of features, as a plain matrix that is sparse if they are."""

from torch import Tensor

from dglssl.kernels import Features, SparseMatrix, dense, take_rows

Rows = Tensor | SparseMatrix


def read_rows(features: Features, index: Tensor) -> Rows:
    rows = take_rows(features, index)
    return rows if isinstance(rows, SparseMatrix) else dense(rows)


def unit_rows(features: Features, index: Tensor) -> Rows:
    """Of unit length, unless they are all zero."""
    rows = read_rows(features, index)
    factors = squared_lengths(rows).clamp(min=1e-24).rsqrt()
    return rows.scaled(factors) if isinstance(rows, SparseMatrix) else rows * factors[:, None]


def squared_lengths(rows: Rows) -> Tensor:
    if isinstance(rows, SparseMatrix):
        return SparseMatrix(rows.pattern, rows.weights.square()).sums(by_row=True)
    return rows.square().sum(1)
