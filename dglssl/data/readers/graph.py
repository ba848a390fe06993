"""`read_graph`: opens a user's tables and finds what their columns mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from dglssl.data.container import Data
from dglssl.data.labels import TaskChoice
from dglssl.data.readers import names
from dglssl.data.readers.arguments import label_columns, names_among
from dglssl.data.readers.assembly import assemble
from dglssl.data.readers.collection import is_tu_set
from dglssl.data.readers.edge_table import edge_columns
from dglssl.data.readers.feature_file import open_features
from dglssl.data.readers.header import settle_edge_header, settle_node_header
from dglssl.data.readers.molecule_files import holds_molecules
from dglssl.data.readers.networks import is_network, open_network
from dglssl.data.readers.node_table import node_columns
from dglssl.data.readers.opening import existing, stem
from dglssl.data.readers.table import Column, Table
from dglssl.data.readers.tables import open_table
from dglssl.errors import DglsslError, argument, listing
from dglssl.files import PathLike

_EDGE_NAMES = (*names.SOURCE, *names.TARGET, *names.INCONCLUSIVE)
MEAN_EDGES = ("nodes", "features", "source", "target", "bipartite")  # even in a table that holds SMILES
# The options that `Data.reading` records. The label and the split are left out: later files may have neither.
REMEMBERED = (
    *("source", "target", "weight", "id", "directed", "header", "node_header", "decimal"),
    *("node_type", "edge_type", "time", "target_type", "metapaths", "bipartite"),
)


def read_graph(
    edges: PathLike | pd.DataFrame,
    nodes: PathLike | pd.DataFrame | None = None,
    *,
    features: PathLike | np.ndarray | None = None,
    label: Column | Sequence[Column] | None = None,
    task: TaskChoice | None = None,
    source: Column | None = None,
    target: Column | None = None,
    weight: Column | Literal[False] | None = None,
    id: Column | None = None,
    split: Column | None = None,
    directed: bool = False,
    node_type: Column | None = None,
    edge_type: Column | None = None,
    time: Column | None = None,
    target_type: str | None = None,
    metapaths: Sequence[str | Sequence[str]] = (),
    bipartite: bool = False,
    header: bool | None = None,
    node_header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Data:
    """One graph from an edge table and an optional node table, or from a graph file such as GraphML.

    A column is given by its name, by its position from 1, by a negative position, or as "last".

    Args:
        features: A `.npy` file, which is memory-mapped, or an array. Row i belongs to the node table's row i,
            whose other columns are then not features, or without a node table to the node whose id is i.
        label: The node column to predict, or several.
        task: Whether the label holds "classes" or "numbers". By default its values tell.
        source, target, weight, id, split: Found by their usual names unless given. `weight=False` is none.
        directed: Keep each edge's direction.
        node_type, edge_type, time: Columns that are used only when given.
        target_type: The type whose nodes get embeddings. By default the one with labels, if only one has.
        metapaths: Each names the node types along it, as in "paper-author-paper".
        bipartite: Sources and targets are different kinds of node, even where their ids are equal.
        header, node_header: Whether the edge or node table has a header, should the file not show it.
        decimal: The decimal mark, should the file not show it.
    """
    given = dict(locals())  # the arguments by name
    labels = label_columns(label, task, decimal)
    asked_of_edges = names_among(source, target, weight, edge_type, time)
    asked_of_nodes = names_among(id, split, node_type, *labels)

    path = None if isinstance(edges, pd.DataFrame) else existing(edges)
    matrix = None if features is None else open_features(features)
    own_nodes = node_table = None
    if path is not None and is_tu_set(path):
        raise DglsslError(
            f"{path}: read_graph takes one graph's file; for a TU folder or zip, use dglssl.read_graphs"
        )
    meant_as_edges = any(given[name] is not None and given[name] is not False for name in MEAN_EDGES)
    if path is not None and holds_molecules(path, meant_as_edges):
        raise DglsslError(f"{path}: read_graph takes one graph's file; for molecules, use dglssl.read_graphs")
    if path is not None and is_network(path):
        edge_table, own_nodes = open_network(path, both_ways=directed)
    else:
        edge_table = _open(edges, "the edge table", (*_EDGE_NAMES, *asked_of_edges))
    if nodes is not None:
        node_table = _open(nodes, "the node table", (*names.ID, *asked_of_nodes))
    elif own_nodes is not None:
        node_table, own_nodes = own_nodes, None
    elif labels or any(column is not None for column in (id, split, node_type)):
        raise edge_table.error(
            f"{listing(map(argument, ('label', 'id', 'split')))} and {argument('node_type')} "
            f"name columns of a node table; pass {argument('nodes')} too"
        )

    edge_table = replace(settle_edge_header(edge_table, header, asked_of_edges, node_table), decimal=decimal)
    if not len(edge_table) and node_table is None:
        raise edge_table.error("there is a header but no edges")
    arcs = edge_columns(edge_table, source, target, weight, edge_type, time)
    listed = None
    if node_table is not None:
        ends = [arcs.source, arcs.target]
        node_table = replace(
            settle_node_header(node_table, node_header, asked_of_nodes, ends), decimal=decimal
        )
        listed = node_columns(node_table, ends, id, labels, split, node_type)
    data = assemble(
        arcs,
        listed,
        None if own_nodes is None or bipartite else own_nodes.columns[0],
        matrix,
        name="graph" if path is None else stem(path),
        task=task,
        directed=directed,
        bipartite=bipartite,
        target_type=target_type,
        metapaths=metapaths,
    )
    return replace(data, reading=_remembered(given, data))


def _remembered(given: dict[str, Any], data: Data) -> dict[str, Any]:
    """As plain values. The target type is the one that was settled on, since labels may have chosen it."""
    settled = {
        "directed": data.directed or None,
        "bipartite": given["bipartite"] or None,
        "target_type": data.target_type,
        "metapaths": data.metapaths or None,
    }
    values = {name: settled.get(name, given[name]) for name in REMEMBERED}
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in values.items()
        if value is not None
    }


def _open(given: PathLike | pd.DataFrame, what: str, known_names: Sequence[str]) -> Table:
    if isinstance(given, pd.DataFrame):
        return Table.from_frame(given, what)
    path = existing(given)
    if is_network(path):
        return open_network(path, both_ways=False)[1]
    return open_table(path, frozenset(known_names))
