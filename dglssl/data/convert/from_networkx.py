"""A networkx graph keeps its own node ids, and its node attributes become a table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from dglssl.data.container import Data, Matrix
from dglssl.data.convert.fields import MASK_NAMES, as_array, split_of_masks
from dglssl.data.edges import Edges
from dglssl.data.labels import Labels, make_labels
from dglssl.errors import DglsslError, unknown


def from_networkx(graph: Any, label: str | None, member: bool) -> Data:
    ids = pd.Index(list(graph), tupleize_cols=False)
    table = pd.DataFrame([attributes for _, attributes in graph.nodes(data=True)]).rename(columns=str)
    masks = {name: table.pop(name).isin([True]) for name in MASK_NAMES if name in table}
    # In a collection, a node's "label" is what the node is, such as an atom's element.
    labels = None if member else _take_labels(table, label)
    return Data(
        ids,
        _edges(graph),
        graph.is_directed(),
        features=_features(table),
        labels=labels,
        split=None if member else split_of_masks(masks, len(ids)),
        name=str(graph.name) or "graph",
    )


def _edges(graph: Any) -> Edges:
    position = {node: number for number, node in enumerate(graph)}
    # A list of millions of tuples would keep the garbage collector busy.
    arcs = ((position[u], position[v], weight) for u, v, weight in graph.edges(data="weight", default=1))
    try:
        source, target, weights = np.fromiter(arcs, np.dtype((np.float64, 3))).T
    except (TypeError, ValueError) as error:
        raise DglsslError(f"the edge attribute 'weight' must hold numbers ({error})") from error
    if not graph.is_directed():
        source, target, weights = np.append(source, target), np.append(target, source), np.tile(weights, 2)
    return Edges(source.astype(np.int64), target.astype(np.int64), None if (weights == 1).all() else weights)


def _take_labels(table: pd.DataFrame, label: str | None) -> Labels | None:
    if label is not None and label not in table:
        raise unknown("node attribute", label, table.columns)
    if (name := label or "label") not in table:
        return None
    values = _spread(table[name])
    # Drawing tools put each node's caption in "label".
    if label is None and pd.api.types.infer_dtype(table[name]) == "string":
        distinct = table[name].nunique()
        if distinct == 1 or distinct > 0.9 * len(table):
            return None
    del table[name]
    whole = all(pd.api.types.is_integer_dtype(dtype) for dtype in values.dtypes)
    return make_labels(values.to_numpy() if whole and label is None else values, name)


def _features(table: pd.DataFrame) -> pd.DataFrame | Matrix | None:
    """A lone vector attribute is a matrix, as in DGL and PyG."""
    parts = [_spread(column) for _, column in table.items()]
    if len(parts) == 1 and parts[0].shape[1] > 1:
        return parts[0].to_numpy(np.float32)
    return pd.concat(parts, axis=1) if parts else None


def _spread(column: pd.Series) -> pd.DataFrame:
    """An attribute that holds vectors or tensors, as a column for each entry."""
    filled = column.dropna()
    if column.dtype != object or filled.empty or pd.api.types.is_scalar(filled.iloc[0]):
        return column.to_frame()
    rows = [as_array(value).ravel() for value in filled]
    if len({len(row) for row in rows}) > 1 or any(row.dtype.kind not in "biuf" for row in rows):
        return column.map(str, na_action="ignore").to_frame()
    headers = [f"{column.name}[{entry}]" for entry in range(len(rows[0]))]
    return pd.DataFrame(np.stack(rows), filled.index, headers).reindex(column.index)
