"""Pairs of nodes that no edge joins, as the negatives that held-out links are scored against.

They are distinct, and exactly as many as asked for. A loss draws its own more cheaply, from `augment.pairs`.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from dglssl.data.container import Data
from dglssl.data.edges import Edges
from dglssl.errors import DglsslError


def pair_keys(source: np.ndarray, target: np.ndarray, num_nodes: int) -> np.ndarray:
    """One number for each pair of nodes, the same in both directions."""
    return np.minimum(source, target).astype(np.int64) * num_nodes + np.maximum(source, target)


def node_kinds(data: Data) -> np.ndarray:
    """Each node's type, numbered in order of appearance, so that the target type is 0."""
    return np.zeros(data.num_nodes, np.int64) if data.node_types is None else pd.factorize(data.node_types)[0]


def non_edges(data: Data, like: Edges, taken: np.ndarray, rng: np.random.Generator) -> Edges:
    """For each pair in `like`, a distinct pair of the same node types whose key is not among `taken`."""
    kinds, count = node_kinds(data), data.num_nodes
    source, target = np.empty_like(like.source), np.empty_like(like.target)
    low, high = np.sort([kinds[like.source], kinds[like.target]], axis=0)
    for first, second in np.unique(np.stack([low, high], axis=1), axis=0):
        here = (low == first) & (high == second)
        sides = np.flatnonzero(kinds == first), np.flatnonzero(kinds == second)
        pairs = _free_pairs(*sides, int(here.sum()), taken, count, rng)
        if pairs.shape[1] < here.sum():
            raise DglsslError(
                f"{data.name} is too dense for link prediction: {here.sum():,} held-out edges need as many "
                f"pairs of nodes without an edge, and there are only {pairs.shape[1]:,}"
            )
        source[here], target[here] = np.where(kinds[like.source[here]] == first, pairs, pairs[::-1])
    return replace(like, source=source, target=target)


def _free_pairs(
    left: np.ndarray, right: np.ndarray, wanted: int, taken: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Up to `wanted` pairs, 2 x P: by listing all where they are few, else by drawing and rejecting."""
    cells = len(left) * len(right)
    few = cells <= 8 * (len(taken) + wanted) + count
    pairs = np.empty((2, 0), np.int64)
    while True:
        rows, columns = np.divmod(
            rng.permutation(cells) if few else rng.integers(cells, size=2 * wanted), len(right)
        )
        pairs = np.hstack([pairs, [left[rows], right[columns]]])
        keys = pd.Index(pair_keys(pairs[0], pairs[1], count))
        pairs = pairs[:, (pairs[0] != pairs[1]) & ~keys.duplicated() & ~keys.isin(taken)]
        if few or pairs.shape[1] >= wanted:
            return pairs[:, :wanted]
