"""Augmentations. Each maps a batch to a batch, works on all its graphs at once, and never links two.

The parts that few methods use, such as those for molecules and typed graphs, are imported from their files.
"""

from dglssl.augment.arcs import keep_arcs
from dglssl.augment.budget import budget_subgraph
from dglssl.augment.edges import add_edges, corrupted_views, diffused, drop_edges
from dglssl.augment.edits import EDITS, edit_each
from dglssl.augment.features import mask_columns, mask_nodes, shuffle_features
from dglssl.augment.masked_links import MaskedLinks, mask_links, mask_paths
from dglssl.augment.masked_nodes import erase_some_nodes, mask_with_token
from dglssl.augment.pairs import (
    flip_links,
    non_links,
    of_every_type,
    random_alike,
    sample_links,
    undirected,
    unlinked,
)
from dglssl.augment.per_graph import GraphAugmentation, augment_each
from dglssl.augment.subgraphs import (
    breadth_first_subgraphs,
    drop_nodes,
    grown_subgraph,
    top_k_subgraphs,
    top_others,
    walk_subgraphs,
)
from dglssl.augment.twins import hide_links, with_twins

__all__ = [
    "EDITS",
    "GraphAugmentation",
    "MaskedLinks",
    "add_edges",
    "augment_each",
    "breadth_first_subgraphs",
    "budget_subgraph",
    "corrupted_views",
    "diffused",
    "drop_edges",
    "drop_nodes",
    "edit_each",
    "erase_some_nodes",
    "flip_links",
    "grown_subgraph",
    "hide_links",
    "keep_arcs",
    "mask_columns",
    "mask_links",
    "mask_nodes",
    "mask_paths",
    "mask_with_token",
    "non_links",
    "of_every_type",
    "random_alike",
    "sample_links",
    "shuffle_features",
    "top_k_subgraphs",
    "top_others",
    "undirected",
    "unlinked",
    "walk_subgraphs",
    "with_twins",
]
