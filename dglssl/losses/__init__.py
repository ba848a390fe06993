"""Losses. They take tensors, and those over all pairs of rows need memory that is linear in the rows."""

from dglssl.losses.agreement import barlow_twins, byol, canonical_correlation
from dglssl.losses.contrast import (
    cross_view_nce,
    info_nce,
    jsd,
    mean,
    node_graph_jsd,
    node_graph_scores,
    triplet,
)
from dglssl.losses.features import row_errors, scaled_cosine_error, squared_error
from dglssl.losses.generation import attribute_generation, edge_generation
from dglssl.losses.links import link_reconstruction, random_pairs
from dglssl.losses.positives import many_positives_nce
from dglssl.losses.supervised import task_loss

__all__ = [
    "attribute_generation",
    "barlow_twins",
    "byol",
    "canonical_correlation",
    "cross_view_nce",
    "edge_generation",
    "info_nce",
    "jsd",
    "link_reconstruction",
    "many_positives_nce",
    "mean",
    "node_graph_jsd",
    "node_graph_scores",
    "random_pairs",
    "row_errors",
    "scaled_cosine_error",
    "squared_error",
    "task_loss",
    "triplet",
]
