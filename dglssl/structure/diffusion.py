"""Sparse graph diffusion: the largest entries of sum_k c_k T^k, at a bounded cost per node."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, vstack

from dglssl.memory import require_memory

TOLERANCE = 1e-4  # mass per arc below which a walk is no longer followed
BLOCK_ROWS = 2048
BYTES_AN_ENTRY = 48  # in its block, in the joined matrix, and as tensors


def ppr(
    adjacency: csr_array, teleport: float = 0.2, top_k: int = 64, tolerance: float = TOLERANCE
) -> csr_array:
    """Personalised PageRank, a (I - (1 - a) D^-1/2 (A + I) D^-1/2)^-1 for the teleport probability a."""
    hops = np.arange(np.ceil(np.log(tolerance) / np.log1p(-teleport)) + 1 if teleport < 1 else 1)
    return _diffuse(adjacency, teleport * (1 - teleport) ** hops, top_k, tolerance)


def heat(adjacency: csr_array, time: float = 3.0, top_k: int = 64, tolerance: float = TOLERANCE) -> csr_array:
    """The heat kernel, expm(t (D^-1/2 (A + I) D^-1/2 - I))."""
    from scipy.stats import poisson

    return _diffuse(
        adjacency, poisson.pmf(np.arange(poisson.isf(tolerance, time) + 1), time), top_k, tolerance
    )


def katz(
    adjacency: csr_array, decay: float = 0.1, top_k: int = 64, tolerance: float = TOLERANCE
) -> csr_array:
    """The Katz index, the sum over k >= 1 of (b D^-1/2 (A + I) D^-1/2)^k for the decay b < 1."""
    hops = np.arange(np.ceil(np.log(tolerance) / np.log(decay)) + 1)
    return _diffuse(adjacency, decay**hops * (hops > 0), top_k, tolerance)


def _diffuse(adjacency: csr_array, coefficients: np.ndarray, top_k: int, tolerance: float) -> csr_array:
    """Follows the random walk D^-1 (A + I), whose mass is bounded, and symmetrises afterwards."""
    count = adjacency.shape[0]
    require_memory(
        BYTES_AN_ENTRY * count * min(top_k, count),
        f"a diffusion that keeps {top_k:,} entries for each of {count:,} nodes",
        "keep fewer, with a lower top_k or context_size",
    )
    from dglssl.structure.push import push_rows

    looped = csr_array(adjacency + diags_array(1 - adjacency.diagonal()), dtype=np.float64)
    degrees = looped.sum(axis=1)
    walk = csr_array(diags_array(1 / degrees) @ looped)
    arrays = (walk.indptr.astype(np.uint64), walk.indices.astype(np.uint32), walk.data, np.sqrt(degrees))

    def block(first: int) -> csr_array:
        last = min(first + BLOCK_ROWS, count)
        parts = push_rows(*arrays, coefficients, first, last, min(top_k, count), tolerance)
        return csr_array(parts, shape=(last - first, count))

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return csr_array(vstack(list(pool.map(block, range(0, count, BLOCK_ROWS)))))
