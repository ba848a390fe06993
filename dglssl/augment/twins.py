"""The view that generative pre-training rebuilds a graph from: some links hidden, and masked twins added."""

from dataclasses import replace

import torch
from torch import Tensor

from dglssl.augment.arcs import keep_arcs, pair_keys
from dglssl.batch import Batch
from dglssl.kernels import Pattern, SparseMatrix, dense


def hide_links(batch: Batch, chances: SparseMatrix) -> tuple[Batch, Batch]:
    """The batch without some links of its counted nodes, and with only those links' arcs into counted nodes.

    Two nodes are parted with the highest chance that a counted node's row gives them. They then lose every
    arc between them, whatever its direction, type or time. Self-loops stay.
    """
    arcs, counted = batch.adjacency.pattern, torch.zeros_like(batch.nodes, dtype=torch.bool)
    counted[batch.centres] = True
    rows, cols = chances.pattern.rows, chances.pattern.cols
    pairs, pair_of = pair_keys(rows, cols, batch.num_nodes).unique(return_inverse=True)
    offered = chances.weights * (counted[rows] & (rows != cols))
    highest = offered.new_zeros(len(pairs)).scatter_reduce(0, pair_of, offered, "amax")
    parted = pairs[torch.rand_like(highest) < highest]
    hidden = torch.isin(pair_keys(arcs.rows, arcs.cols, batch.num_nodes), parted)
    return keep_arcs(batch, ~hidden), keep_arcs(batch, hidden & counted[arcs.rows])


def with_twins(batch: Batch, features: Tensor) -> Batch:
    """Appends a twin of each counted node, with these features. It hears what its node hears, and is mute."""
    originals = torch.cat([torch.arange(batch.num_nodes, device=batch.device), batch.centres])
    copied, origins = batch.adjacency.pattern.take_rows(originals)
    # A copied self-loop would show a twin the features that it must generate.
    kept = ((copied.rows < batch.num_nodes) | (originals[copied.rows] != copied.cols)).nonzero().view(-1)
    pattern = Pattern(copied.rows, copied.cols, (len(originals), len(originals))).select(kept)
    return replace(
        batch.with_arcs(pattern, origins[kept]),
        features=torch.cat([dense(batch.features), features.expand(len(batch), -1)]),
        nodes=batch.nodes[originals],
        counted=None,
        node_data={
            name: value[originals] for name, value in batch.node_data.items() if isinstance(value, Tensor)
        },
    )
