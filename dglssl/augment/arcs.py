"""What the views with other edges share: keeping some arcs, and naming a pair of nodes by one number."""

import torch
from torch import Tensor

from dglssl.batch import Batch


def keep_arcs(batch: Batch, mask: Tensor) -> Batch:
    """Only the arcs where `mask` is true, with their weights and data."""
    kept = mask.nonzero().view(-1)
    return batch.with_arcs(batch.adjacency.pattern.select(kept), kept)


def pair_keys(rows: Tensor, cols: Tensor, nodes: int, directed: bool = False) -> Tensor:
    """Unless `directed`, both orders of a pair have the same key."""
    return rows * nodes + cols if directed else torch.minimum(rows, cols) * nodes + torch.maximum(rows, cols)
