"""What the columns of a node table mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dglssl.data.labels import Labels, Split, TaskChoice, make_labels
from dglssl.data.readers import names
from dglssl.data.readers.numbers import typed
from dglssl.data.readers.table import Column, Table, is_text, mask
from dglssl.errors import DglsslError, listing

_PART_NAMES = {
    "train": ("train", "training"),
    "valid": ("valid", "val", "validation", "dev"),
    "test": ("test", "testing"),
}
PARTS = tuple(_PART_NAMES)
_YES, _NO = ("1", "true", "yes"), ("0", "false", "no")
_NO_LABEL = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "?")
_SAMPLE_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class NodeColumns:
    table: Table
    ids: pa.ChunkedArray
    id_column: int
    features: pd.DataFrame | None
    labels: pd.DataFrame | None
    parts: np.ndarray | None  # an index into PARTS, or -1
    types: pd.Categorical | None


def node_columns(
    table: Table,
    ends: Sequence[pa.ChunkedArray],
    id: Column | None,
    labels: Sequence[Column],
    split: Column | None,
    node_type: Column | None,
) -> NodeColumns:
    if not len(table):
        raise table.error("there is a header but no nodes")
    roles = table.roles(id=id, split=split, node_type=node_type)
    targets = list(dict.fromkeys(table.find(label, "label") for label in labels))
    if "id" not in roles:
        roles["id"] = _find_id(table, {*roles.values(), *targets}, ends)
    if roles["id"] in targets:
        raise table.error(f"{table.describe(roles['id'])} cannot be both the id and the label")
    parts, split_columns = split_parts(table, roles.get("split"), {*roles.values(), *targets})

    used = [*roles.items(), *(("label", index) for index in targets)]
    used += [("split", index) for index in split_columns if "split" not in roles]
    table.note_roles(used)
    taken = {index for _, index in used}
    features = {
        name: typed(table, index)
        for index, name in enumerate(_distinct_names(table))
        if index not in taken and not _is_row_count(table, index)
    }
    return NodeColumns(
        table,
        table.keys(roles["id"], "an id"),
        roles["id"],
        pd.DataFrame(features) if features else None,
        pd.DataFrame({table.names[index]: label_column(table, index) for index in targets})
        if targets
        else None,
        parts,
        table.categories(roles["node_type"], "a node type") if "node_type" in roles else None,
    )


def _find_id(table: Table, taken: set[int], ends: Sequence[pa.ChunkedArray]) -> int:
    """The column with a usual name, or else the first, unless the edges clearly name another's cells."""
    free = [index for index in range(len(table.names)) if index not in taken]
    if not free:
        raise table.error("no column is left for the ids")
    usual = [index for name in names.ID for index in free if table.folded_names[index] == name]
    if not table.headed:
        return free[0]
    named = pa.chunked_array(
        [c for end in ends for c in end[:_SAMPLE_ROWS].cast(pa.string()).chunks], pa.string()
    )

    def matches(index: int) -> int:
        cells = table.columns[index]
        if pa.types.is_nested(cells.type):
            return 0
        return int(mask(pc.is_in(cells.cast(pa.string()).unique(), named)).sum())

    if usual and (matches(usual[0]) or not len(named)):
        return usual[0]
    candidates = [*usual, *sorted(free[:20], key=lambda index: not table.names[index])]
    best = max(candidates, key=matches)
    return best if 2 * matches(best) >= min(len(table), len(named.unique())) else candidates[0]


def _distinct_names(table: Table) -> list[str]:
    given = [name or f"column {index + 1}" for index, name in enumerate(table.names)]
    repeated = pd.Index(given).duplicated()
    if repeated.any():
        raise table.error(f"two columns are named {given[repeated.argmax()]!r}; rename one")
    return given


def _is_row_count(table: Table, column: int) -> bool:
    """Whether this is the unnamed index that pandas and R write in front, or a margin without cells."""
    cells = table.columns[column]
    return not table.names[column] and (column == 0 or cells.null_count == len(cells))


def label_column(table: Table, column: int) -> pd.Series:
    values = typed(table, column)
    if not is_text(table.columns[column]) or pd.api.types.is_numeric_dtype(values):
        return values
    gaps = values.isin(_NO_LABEL)
    others = values[~gaps].dropna()
    if len(others) and others.str.fullmatch("[A-Z]{2,5}").all():  # among EU and APAC, NA is a region
        gaps &= values != "NA"
    if gaps.any():
        table.notes.append(f"{gaps.sum():,} labels written {listing(values[gaps].unique())} count as missing")
    return values.mask(gaps)


def labels_in(table: Table, values: pd.DataFrame, task: TaskChoice | None) -> Labels:
    """`make_labels`, with the file named in its errors."""
    try:
        return make_labels(values, listing(values.columns, 3), task)
    except DglsslError as error:
        raise type(error)(f"{table.origin}: {error}") from None


def split_parts(table: Table, column: int | None, taken: set[int]) -> tuple[np.ndarray | None, list[int]]:
    """Each row's part of the split, and the columns that told it."""
    parts = np.full(len(table), -1)
    found = table.usual(["split"], taken) if column is None else column
    if found is not None:
        words = _words(table, found)
        for code, part in enumerate(PARTS):
            parts[words.isin(_PART_NAMES[part])] = code
        if column is not None or (parts >= 0).any():
            blank = words.isna() | words.isin([word.lower() for word in _NO_LABEL])
            table.refuse((parts < 0) & ~blank.to_numpy(), found, "expected train, valid, test or nothing")
            return parts, [found]

    masks = {code: table.usual(names.MASKS[part], taken) for code, part in enumerate(PARTS)}
    columns = {code: index for code, index in masks.items() if index is not None}
    for code, index in columns.items():
        words = _words(table, index).fillna("0").str.removesuffix(".0")
        table.refuse(~words.isin(_YES + _NO).to_numpy(), index, "expected true or false, or 1 or 0")
        chosen = words.isin(_YES).to_numpy()
        table.refuse(chosen & (parts >= 0), index, "so does another mask, and a node is in one part only")
        parts[chosen] = code
    return parts if columns else None, list(columns.values())


def split_from(parts: np.ndarray) -> Split:
    train, valid, test = (np.flatnonzero(parts == code) for code in range(len(PARTS)))
    return Split(train, valid, test)


def _words(table: Table, column: int) -> pd.Series:
    return table.columns[column].to_pandas().astype("string").str.lower()
