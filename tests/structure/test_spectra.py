import tracemalloc

import numpy as np
import pytest
import torch
from scipy.sparse import block_diag, csr_array

from dglssl.kernels import SparseMatrix
from dglssl.structure import leading_eigenvectors

COUNT, LARGEST_DENSE = 6, 100


@pytest.fixture(autouse=True)
def lower_limit(monkeypatch):
    monkeypatch.setattr("dglssl.structure.spectra.LARGEST_DENSE", LARGEST_DENSE)


def plain(links):
    links = links + links.T
    roots = np.sqrt(np.maximum(links.sum(1), 1e-12))
    vectors = np.linalg.eigh(links / roots / roots[:, None])[1][:, ::-1][
        :, : max(min(COUNT, len(links) - 2), 0)
    ]
    return np.pad(vectors * np.sign((vectors**3).sum(0)), ((0, 0), (0, COUNT - vectors.shape[1])))


def solved(matrices):
    adjacency = SparseMatrix.from_scipy(csr_array(block_diag([csr_array(links) for links in matrices])))
    return leading_eigenvectors(adjacency, torch.tensor([0, *map(len, matrices)]).cumsum(0), COUNT).numpy()


@pytest.mark.parametrize("sizes", [(5, 1, 13, 2, 7, 8, 3, 14), (LARGEST_DENSE + 1, 6, LARGEST_DENSE + 2)])
def test_each_graph_gets_its_own_eigenvectors(sizes):
    rng = np.random.default_rng(0)
    matrices = [rng.random((n, n)) * (rng.random((n, n)) < 12 / n) * (1 - np.eye(n)) for n in sizes]
    np.testing.assert_allclose(solved(matrices), np.vstack([plain(links) for links in matrices]), atol=1e-3)


def test_many_graphs_of_one_size_are_never_all_dense_at_once():
    count, size = 100, 48
    rng = np.random.default_rng(0)
    paths = [np.diag(1 + rng.random(size - 1), 1) for _ in range(count)]
    adjacency = SparseMatrix.from_scipy(csr_array(block_diag([csr_array(links) for links in paths])))
    tracemalloc.start()
    vectors = leading_eigenvectors(adjacency, size * torch.arange(count + 1), COUNT)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * count * size**2
    np.testing.assert_allclose(vectors, np.vstack([plain(links) for links in paths]), atol=1e-3)


@pytest.mark.parametrize("size", [10, LARGEST_DENSE + 1])
@pytest.mark.parametrize("leaves", [0, 1, None])
def test_repeated_eigenvalues_give_finite_vectors_that_repeat(size, leaves):
    star = np.zeros((size, size))
    star[0, 1:][:leaves] = 1
    vectors = solved([star])
    assert np.isfinite(vectors).all()
    np.testing.assert_array_equal(vectors, solved([star]))
