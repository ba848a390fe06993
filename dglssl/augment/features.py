"""Views with other features and the same structure."""

import torch

from dglssl.augment.chance import Strength, per_node, survives
from dglssl.batch import Batch
from dglssl.kernels import scale, take_rows


def mask_columns(batch: Batch, rate: float) -> Batch:
    """Zeroes the same random feature columns for every node, without rescaling the rest."""
    if rate == 0:
        return batch
    kept = survives(batch.features.shape[1], rate, batch)
    return batch.with_features(scale(batch.features, cols=kept.float()))


def mask_nodes(batch: Batch, rate: Strength) -> Batch:
    """Zeroes all the features of random nodes."""
    kept = survives(batch.num_nodes, per_node(batch, rate), batch)
    return batch.with_features(scale(batch.features, rows=kept.float()))


def shuffle_features(batch: Batch) -> Batch:
    """Hands each node the features of a random one, from any graph of the batch."""
    return batch.with_features(
        take_rows(batch.features, torch.randperm(batch.num_nodes, device=batch.device))
    )
