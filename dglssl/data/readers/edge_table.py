"""What the columns of an edge table mean."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dglssl.data.dates import parse_dates
from dglssl.data.readers import names
from dglssl.data.readers.numbers import to_numbers, typed
from dglssl.data.readers.table import Column, Table, mask
from dglssl.errors import DglsslError, argument, listing

_NOT_ENDS = ("", "unnamed0", "id", "edgeid", "type", "label", "time", "timestamp", "date", *names.WEIGHT)
_SAMPLE_ROWS = 100_000
_WIDEST_BARE_LIST = 6
_EARLIEST_UNIX_TIME = 1e8  # 1973


@dataclass(frozen=True, eq=False)
class EdgeColumns:
    table: Table
    source: pa.ChunkedArray
    target: pa.ChunkedArray
    sides: tuple[str, str]  # the names of those two
    weights: np.ndarray | None
    types: pd.Categorical | None
    times: np.ndarray | None


def edge_columns(
    table: Table,
    source: Column | None,
    target: Column | None,
    weight: Column | Literal[False] | None,
    edge_type: Column | None,
    time: Column | None,
) -> EdgeColumns:
    roles = table.roles(
        source=source,
        target=target,
        weight=None if weight is False else weight,
        edge_type=edge_type,
        time=time,
    )
    if "source" not in roles or "target" not in roles:
        roles.update(_find_ends(table, roles))
    if weight is None and (found := _find_weight(table, roles)) is not None:
        roles["weight"] = found
    ends = roles["source"], roles["target"]
    sides = table.names[ends[0]], table.names[ends[1]]
    table.note_roles(roles.items())
    if ignored := [
        name or "(no name)" for index, name in enumerate(table.names) if index not in roles.values()
    ]:
        table.notes.append(f"{table.origin}: not used: {listing(ignored)}")
    return EdgeColumns(
        table,
        table.keys(ends[0], "a source"),
        table.keys(ends[1], "a target"),
        sides if table.headed and all(sides) and sides[0] != sides[1] else ("source", "target"),
        _weights(table, roles["weight"]) if "weight" in roles else None,
        table.categories(roles["edge_type"], "an edge type") if "edge_type" in roles else None,
        _times(table, roles["time"]) if "time" in roles else None,
    )


def _find_ends(table: Table, roles: dict[str, int]) -> dict[str, int]:
    ends: dict[str, int] = {role: roles[role] for role in ("source", "target") if role in roles}
    for role, usual in (("source", names.SOURCE), ("target", names.TARGET)):
        if role not in ends and (found := table.usual(usual, roles.values())) is not None:
            ends[role] = found
    if len(ends) == 2:
        return ends
    taken = {*roles.values(), *ends.values()}
    for pair in () if ends else names.PAIRS:
        first, second = (table.usual([name], taken) for name in pair)
        if first is not None and second is not None:
            return {"source": first, "target": second}

    _refuse_other_contents(table)
    free = [i for i, name in enumerate(table.folded_names) if i not in taken and name not in _NOT_ENDS]
    missing = [role for role in ("source", "target") if role not in ends]
    guess = {**ends, **dict(zip(missing, free, strict=False))}
    if len(guess) == 2:
        forced = len(free) == len(missing) and (not ends or len(table.names) <= 3)
        if forced or not table.headed or _share_values(*(table.columns[index] for index in guess.values())):
            return guess
    raise table.error(
        f"found no {' or '.join(missing)} column among {listing(table.names)}; "
        f"name {'them' if len(missing) > 1 else 'it'} with {' and '.join(map(argument, missing))}"
    )


def _refuse_other_contents(table: Table) -> None:
    if "smiles" in table.folded_names:
        raise table.error("the smiles column shows a molecule in each row, not an edge")
    width, ends = len(table.names), f"{argument('source')} and {argument('target')}"
    if width > 4 and width - len(table) in (0, 1) and not np.isnan(to_numbers(table, width - 1)).any():
        raise table.error(
            "this looks like an adjacency matrix, not a list of edges; "
            f"pass a SciPy matrix to dglssl.as_data, or name the ends with {ends}"
        )
    wide = not table.headed and width > _WIDEST_BARE_LIST
    if wide or table.folded_names == ["id", "label"]:
        raise table.error(
            f"this looks like a node table, which goes in {argument('nodes')}; "
            f"if it lists edges, name their ends with {ends}"
        )


def _share_values(first: pa.ChunkedArray, second: pa.ChunkedArray) -> bool:
    if first.type != second.type or pa.types.is_nested(first.type):
        return False
    return bool(pc.any(pc.is_in(first[:_SAMPLE_ROWS], second[:_SAMPLE_ROWS].drop_null().unique())).as_py())


def _find_weight(table: Table, roles: dict[str, int]) -> int | None:
    """By its name or, without a header, as the third of three columns."""
    if table.headed:
        found = table.usual(names.WEIGHT, roles.values())
        if found is None or "weight" in table.folded_names[found]:
            return found
    elif len(table.names) == 3 and 2 not in roles.values():
        found = 2
    else:
        return None
    sample = to_numbers(table.head(_SAMPLE_ROWS), found)
    if np.isnan(sample).all():
        return None
    if not table.headed and np.nanmin(sample) > _EARLIEST_UNIX_TIME:
        table.notes.append(
            f"{table.origin}: column 3 looks like Unix times; "
            f"to use it, pass {argument('time', 3)} or {argument('weight', 3)}"
        )
        return None
    return found


def _weights(table: Table, column: int) -> np.ndarray:
    weights = to_numbers(table, column)
    usable = (weights >= 0) & (weights <= np.finfo(np.float32).max)
    table.refuse(
        ~usable,
        column,
        f"a weight must be a finite number, not negative ({argument('weight', False)} ignores them)",
    )
    return weights


def _times(table: Table, column: int) -> np.ndarray:
    table.refuse(mask(table.columns[column].is_null()), column, "every row needs a time")
    times = to_numbers(table, column) if table.separator else np.full(len(table), np.nan)
    if np.isnan(times).all():
        try:
            times = parse_dates(typed(table, column).rename(table.names[column]))
        except DglsslError as error:
            raise table.error(str(error), table.row_quoted_in(str(error), column)) from None
    table.refuse(~np.isfinite(times), column, "times must be all numbers or all dates")
    return times
