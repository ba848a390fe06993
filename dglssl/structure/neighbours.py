"""The graph that joins each node to those with the most similar features."""

from collections.abc import Iterator

import torch
from torch import Tensor

from dglssl.kernels import Features, Pattern, SparseMatrix, dense, take_rows, top_dots
from dglssl.structure.centres import lloyd
from dglssl.structure.feature_rows import squared_lengths, unit_rows

EXACT_UP_TO = 20_000  # nodes
CELL = 1024  # nodes in a cluster, on average
CELLS_A_NODE = 4  # in which it is a candidate
MOST_CANDIDATES = 8192
SAMPLE_A_CELL, ITERATIONS = 32, 10


@torch.no_grad()
def knn_graph(features: Features, k: int) -> SparseMatrix:
    """Row i has a one for each of the k nodes nearest to i by cosine, in order, and none for i itself.

    Above `EXACT_UP_TO` nodes the search is approximate, and draws from torch's generator: each node looks
    only in and around its own k-means cluster.
    """
    count = features.shape[0]
    k, every = min(k, count - 1), torch.arange(count, device=features.device)
    nearest = every.new_empty(count, k)
    groups = [(every, every)] if count <= EXACT_UP_TO else searches(features, k)
    for seekers, candidates in groups:
        pool, places = unit_rows(features, candidates), every[: len(seekers)]
        itself = Pattern(places, places, (len(seekers), len(candidates)))
        nearest[seekers] = candidates[top_dots(take_rows(pool, places), pool, k, itself)[1]]
    return SparseMatrix(
        Pattern(every.repeat_interleave(k), nearest.flatten(), (count, count), loop_free=True)
    )


def searches(features: Features, k: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Groups of nodes, each with a bounded list of candidates that begins with the group itself."""
    count = features.shape[0]
    cells, order = -(-count // CELL), torch.randperm(count, device=features.device)
    sample = dense(unit_rows(features, order[: SAMPLE_A_CELL * cells]))
    centres = lloyd(sample, sample[None, :cells], ITERATIONS)[0][0]
    centres = torch.nn.functional.normalize(centres)  # a loose cluster's is short, and so near to everything
    parts = (unit_rows(features, part) for part in order.split(MOST_CANDIDATES))
    bias = -squared_lengths(centres) / 2
    near = torch.cat([top_dots(part, centres, CELLS_A_NODE, bias=bias)[1] for part in parts])
    # A cell lists its own nodes, then those to which it is the second nearest, and so on.
    listed, _ = Pattern.from_pairs(near.T.flatten(), order.repeat(near.shape[1]), (cells, count))
    own_counts = torch.bincount(near[:, 0], minlength=cells).tolist()
    for around, own in zip(listed.cols.split(listed.counts.tolist()), own_counts, strict=True):
        for first in range(0, own, CELL):
            seekers = around[first : min(first + CELL, own)]
            others = torch.cat([around[:MOST_CANDIDATES], order[: k + 1]]).unique()
            yield seekers, torch.cat([seekers, others[~torch.isin(others, seekers)]])
