"""The leading eigenvectors of each of many graphs, as positions for their nodes."""

import warnings
from collections.abc import Iterator

import numpy as np
import torch
from scipy.sparse import coo_array, csr_array
from torch import Tensor

from dglssl.kernels import SparseMatrix

LARGEST_DENSE = 1000  # nodes; a larger graph goes to an iterative solver, which holds no square matrix
SIZE_STEP = 4  # graphs are padded to a multiple of this, and those of one size are solved together
PADDING_EIGENVALUE = -2  # below every true one


def leading_eigenvectors(adjacency: SparseMatrix, offsets: Tensor, count: int) -> Tensor:
    """A row per node: its entries in the top eigenvectors of its own graph's D^-1/2 A D^-1/2.

    Graph g holds the nodes offsets[g]:offsets[g + 1]. One of n nodes fills min(count, n - 2) columns, and
    the rest are zero. Direction is ignored. Each vector's sign makes the sum of its cubes positive.
    """
    starts = offsets.cpu().numpy()  # a CPU solves small matrices faster than a GPU does
    operator, sizes = _normalised(adjacency.to_scipy()), np.diff(starts)
    graph_of = np.repeat(np.arange(len(sizes)), sizes)[operator.row]
    rows, cols = operator.row - starts[graph_of], operator.col - starts[graph_of]

    result = np.zeros((len(adjacency), count), np.float32)
    for size, graphs in _stacks(sizes):
        place_of = np.full(len(sizes), -1)
        place_of[graphs] = np.arange(len(graphs))
        own, real = np.flatnonzero(place_of[graph_of] >= 0), np.arange(size) < sizes[graphs, None]
        places = (place_of[graph_of[own]], rows[own], cols[own])
        solve = _stacked if size <= LARGEST_DENSE else _iterated
        vectors = solve(places, operator.data[own], real, count)
        wanted = np.arange(vectors.shape[2]) < sizes[graphs, None] - 2
        signs = np.where((vectors * vectors * vectors).sum(axis=1) < 0, -1, 1)
        nodes = (starts[graphs, None] + np.arange(size))[real]
        result[nodes, : vectors.shape[2]] = (vectors * (signs * wanted)[:, None])[real]
    return torch.from_numpy(result).to(adjacency.device)


def _stacks(sizes: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Padded sizes, each with as many of its graphs as have the entries of one largest matrix, or one."""
    padded = -(-sizes // SIZE_STEP) * SIZE_STEP
    for size in np.unique(padded[padded > 0]):
        graphs, most = np.flatnonzero(padded == size), max(LARGEST_DENSE**2 // size**2, 1)
        for first in range(0, len(graphs), most):
            yield size, graphs[first : first + most]


def _normalised(links: csr_array) -> coo_array:
    both_ways = (links + links.T).tocoo()
    degrees = np.bincount(both_ways.row, both_ways.data, links.shape[0])
    both_ways.data = both_ways.data / np.sqrt(degrees[both_ways.row] * degrees[both_ways.col])
    return both_ways


def _stacked(places: tuple[np.ndarray, ...], values: np.ndarray, real: np.ndarray, count: int) -> np.ndarray:
    """Graphs x nodes x vectors, from each entry's graph, row and column. `real` is false on the padding."""
    matrices = np.zeros((*real.shape, real.shape[1]))
    matrices[places] = values
    graph, padding = (~real).nonzero()
    matrices[graph, padding, padding] = PADDING_EIGENVALUE
    return np.linalg.eigh(matrices)[1][:, :, ::-1][:, :, :count]


def _iterated(places: tuple[np.ndarray, ...], values: np.ndarray, real: np.ndarray, count: int) -> np.ndarray:
    """The same, for one graph. A block method finds repeated eigenvalues, which Lanczos can miss."""
    from scipy.sparse.linalg import lobpcg

    size, vectors = real.sum(), np.zeros((*real.shape, count))
    matrix = csr_array((values, places[1:]), (size, size))
    start = np.random.default_rng(0).normal(size=(size, count))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # close eigenvalues may leave their vectors mixed
        vectors[real] = lobpcg(matrix, start, tol=1e-5, maxiter=100)[1]
    return vectors
