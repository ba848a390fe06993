"""Joins the edge and node columns into `Data`, and says what became of them."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dglssl.data.container import Data
from dglssl.data.edges import Edges
from dglssl.data.labels import Labels, Split, TaskChoice
from dglssl.data.readers import feature_file, node_types
from dglssl.data.readers.edge_table import EdgeColumns
from dglssl.data.readers.node_table import NodeColumns, labels_in, split_from
from dglssl.data.readers.numbering import Numbering, number_nodes
from dglssl.data.readers.table import Table
from dglssl.errors import DglsslError, argument, counted, listing

_TOTALS = ("total", "grand total", "sum")


def assemble(
    edges: EdgeColumns,
    nodes: NodeColumns | None,
    declared: pa.ChunkedArray | None,
    matrix: np.ndarray | None,
    *,
    name: str,
    task: TaskChoice | None,
    directed: bool,
    bipartite: bool,
    target_type: str | None,
    metapaths: Sequence[str | Sequence[str]],
) -> Data:
    """`declared` has the nodes of a graph file that came with a separate node table.

    `matrix` has the features, if they came apart from the node table.
    """
    notes = [*edges.table.notes, *(nodes.table.notes if nodes else ())]
    if bipartite:
        edges, nodes = node_types.two_sided(edges, nodes, notes)
    if matrix is not None and nodes is None:
        numbering = feature_file.numbered_by_row(edges, len(matrix))
    else:
        numbering = number_nodes(nodes.ids if nodes else None, edges.source, edges.target, declared)
    if nodes:
        _refuse_repeated_ids(nodes, numbering)
        notes += _compare_tables(edges.table, nodes, numbering)
        notes += [] if matrix is None else feature_file.check_against_table(matrix, nodes, numbering.ids)
    notes += _lookalikes(numbering.ids)

    types = node_types.types_of(numbering, edges, nodes, bipartite)
    rows = np.arange(len(numbering.ids))  # of the node table, for each node; past its end if it has none
    paths: tuple[tuple[str, ...], ...] = ()
    count = len(rows)
    if types is not None:
        target_type = node_types.choose_target_type(target_type, nodes, types)
        paths = node_types.checked_metapaths(metapaths, types, numbering)
        if target_type is not None:
            rows, count = np.argsort(types != target_type, kind="stable"), int((types == target_type).sum())
            numbering, types = numbering.reordered(rows), types[rows]
            matrix = None if matrix is None else matrix[rows]
            notes.append(f"the {count:,} nodes of type {target_type} get embeddings")
    elif target_type is not None or metapaths:
        raise DglsslError(
            f"{argument('target_type')} and {argument('metapaths')} need node types; "
            f"pass {argument('node_type')} or {argument('bipartite', True)}"
        )

    data = Data.build(
        numbering.ids,
        Edges(numbering.source, numbering.target, edges.weights, types=edges.types, times=edges.times),
        directed,
        features=_features(nodes, rows) if matrix is None else matrix,
        labels=_labels(nodes, rows[:count], task) if nodes else None,
        split=_split(nodes, rows[:count]) if nodes else None,
        name=name,
        node_types=types,
        target_type=target_type,
        metapaths=paths,
    )
    return replace(data, notes=(*notes, *_describe_edges(data, edges)))


def _rows_of(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    return frame.reindex(rows).reset_index(drop=True)


def _refuse_repeated_ids(nodes: NodeColumns, numbering: Numbering) -> None:
    repeated = numbering.listed != np.arange(len(numbering.listed))
    if repeated.any():
        earlier = nodes.table.place(int(numbering.listed[repeated.argmax()]))
        nodes.table.refuse(repeated, nodes.id_column, f"so does {earlier}, and each id may be listed once")


def _compare_tables(edge_table: Table, nodes: NodeColumns, numbering: Numbering) -> list[str]:
    ids, listed = numbering.ids, len(numbering.listed)
    linked = np.zeros(len(ids), bool)
    linked[numbering.source] = linked[numbering.target] = True
    if linked.any() and not linked[:listed].any():
        raise nodes.table.error(
            f"no id in {nodes.table.describe(nodes.id_column)} ({listing(ids[: min(listed, 3)])}, ...) is in "
            f"{edge_table.origin} ({listing(ids[listed : listed + 3])}, ...); "
            f"ids must be spelled alike, and {argument('id')} names their column"
        )
    if not linked[listed - 1] and str(ids[listed - 1]).casefold().rstrip(":s") in _TOTALS:
        raise nodes.table.error("this looks like a row of totals, not a node; remove it", listed - 1)
    groups = {
        f"in {nodes.table.origin} but in no edge": ids[:listed][~linked[:listed]],
        f"missing from {nodes.table.origin}": ids[listed:],
    }
    return [
        f"kept {counted(len(found), 'node')} {where}, such as {listing(found[:3])}"
        for where, found in groups.items()
        if len(found)
    ]


def _lookalikes(ids: pd.Index) -> list[str]:
    """Ids stay as typed, so a no-break space or a separate accent makes another node. Nobody can see that."""
    if pd.api.types.is_integer_dtype(ids):
        return []
    for given in ids[~np.asarray(pc.string_is_ascii(pa.array(ids, pa.string())))]:
        plain = unicodedata.normalize("NFC", given).replace("\u00a0", " ").replace("\u200b", "")
        if plain != given and plain in ids:
            return [f"some ids look alike but are different nodes, such as {given!a} and {plain!a}"]
    return []


def _features(nodes: NodeColumns | None, rows: np.ndarray) -> pd.DataFrame | None:
    return None if nodes is None or nodes.features is None else _rows_of(nodes.features, rows)


def _labels(nodes: NodeColumns, rows: np.ndarray, task: TaskChoice | None) -> Labels | None:
    return None if nodes.labels is None else labels_in(nodes.table, _rows_of(nodes.labels, rows), task)


def _split(nodes: NodeColumns, rows: np.ndarray) -> Split | None:
    if nodes.parts is None:
        return None
    return split_from(np.append(nodes.parts, -1)[np.minimum(rows, len(nodes.parts))])


def _describe_edges(data: Data, edges: EdgeColumns) -> list[str]:
    notes = [] if data.directed else ["edges are taken as undirected"]
    zeros = 0 if edges.weights is None else int((edges.weights == 0).sum())
    if zeros:
        notes.append(f"left out {counted(zeros, 'edge')} of weight 0")
    if repeats := len(edges.source) - zeros - data.num_edges:
        how = "repeated" if data.directed else "repeated or reversed"
        kept = "" if edges.weights is None else ", keeping the largest weight"
        notes.append(f"merged {counted(repeats, how + ' edge')}{kept}")
    return notes
