"""Embeddings in whatever form they are handed over, as checked float32 matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from scipy.sparse import coo_array, csr_array, issparse

from dglssl.data import Matrix
from dglssl.errors import DglsslError
from dglssl.kernels import SparseMatrix

BLOCK_CELLS = 1 << 22


def as_matrix(
    z: Any,
    rows: int | None = None,
    what: str = "rows",
    dimensions: int = 2,
    missing: np.ndarray | None = None,
) -> Matrix:
    """From a tensor, an array or a sparse matrix with `rows` rows, less any `missing`. It must be finite."""
    if isinstance(z, torch.Tensor):
        z = _from_tensor(z.detach().cpu().float())
    try:
        matrix = csr_array(z, dtype=np.float32) if issparse(z) else np.asarray(z, np.float32)
    except (TypeError, ValueError):
        raise DglsslError(
            f"embeddings must be a matrix of numbers, and this {type(z).__name__} is not"
        ) from None
    if matrix.ndim != dimensions or 0 in matrix.shape:
        raise DglsslError(
            f"embeddings must have {dimensions} dimensions, none empty, not shape {matrix.shape}"
        )
    if rows is not None and matrix.shape[0] != rows:
        raise DglsslError(f"there are {matrix.shape[0]:,} embeddings, but the data has {rows:,} {what}")
    if missing is not None and missing.any():
        matrix = matrix[np.flatnonzero(~missing)]
    values = matrix.data if isinstance(matrix, csr_array) else matrix
    if not np.isfinite([values.min(initial=0), values.max(initial=0)]).all():
        raise DglsslError("the embeddings hold NaN or infinite values")
    return matrix


def _from_tensor(z: torch.Tensor) -> np.ndarray | coo_array:
    if z.layout == torch.strided:
        return z.numpy()
    z = z.to_sparse_coo().coalesce()
    return coo_array((z.values().numpy(), tuple(z.indices().numpy())), shape=tuple(z.shape))


def dense(z: Matrix) -> np.ndarray:
    return z.toarray() if isinstance(z, csr_array) else z


def scaled(z: Matrix, factors: np.ndarray) -> Matrix:
    """Times a row or a column of factors. A sparse matrix stays sparse."""
    return csr_array(z.multiply(factors)) if isinstance(z, csr_array) else z * factors


def unit_rows(z: Matrix) -> Matrix:
    lengths = np.sqrt((z * z).sum(axis=1))
    return scaled(z, 1 / np.where(lengths > 0, lengths, 1)[:, None])


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of the rows, each small enough to hold `width` numbers a row."""
    step = max(BLOCK_CELLS // width, 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def for_sklearn(z: Matrix) -> Matrix:
    """scikit-learn's compiled solvers refuse sparse matrices with 64-bit indices."""
    if isinstance(z, csr_array):
        return csr_array((z.data, z.indices.astype(np.int32), z.indptr.astype(np.int32)), shape=z.shape)
    return z


def for_kernels(z: Matrix) -> torch.Tensor | SparseMatrix:
    return SparseMatrix.from_scipy(z) if isinstance(z, csr_array) else torch.from_numpy(z)


@contextmanager
def fixed_draws() -> Iterator[None]:
    """An approximate search then repeats, and leaves the caller's generator as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        yield
