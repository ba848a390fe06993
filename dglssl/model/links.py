"""Link scores and recommendations, in the user's own ids."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from dglssl.data import Data
from dglssl.data.readers.node_types import ids_within_sides
from dglssl.data.sides import side_names, user_mask
from dglssl.errors import DglsslError, listing, unknown
from dglssl.evaluation.links import checked_scores
from dglssl.evaluation.missing_links import check_listable, missing_links
from dglssl.model.fitted import Fitted


def best_links(state: Fitted, data: Data, k: int) -> pd.DataFrame:
    check_listable(data, k)
    source, target, score = missing_links(state.link_scorer(data), data, k)
    ids, rank = ids_within_sides(data), pd.Series(source).groupby(source).cumcount() + 1
    return pd.DataFrame({"source": ids[source], "target": ids[target], "score": score, "rank": rank})


def recommendations(state: Fitted, data: Data, k: int) -> pd.DataFrame:
    if data.kind != "bipartite":
        raise DglsslError(
            f"recommend needs users and items, and {data.name} is {data.kind} data; "
            "read it with bipartite=True, or use score_links"
        )
    return best_links(state, data, k).rename(columns={"source": "user", "target": "item"})


def pair_scores(state: Fitted, data: Data, pairs: Any) -> np.ndarray:
    if data.kind in ("collection", "spatio-temporal"):
        raise DglsslError(f"links are scored in one graph, and {data.name} is {data.kind} data")
    first, second, *types = _columns(data, pairs)
    if not len(first):
        return np.empty(0)
    users = user_mask(data) if data.kind == "bipartite" else None
    sides = (None, None) if users is None else (users, ~users)
    ends = np.stack([_nodes(data, ids, side) for ids, side in zip((first, second), sides, strict=True)])
    return checked_scores(state.link_scorer(data), ends, _type_codes(data, types, len(first)))


def _columns(data: Data, pairs: Any) -> list[pd.Index]:
    """The two ends, and then the edge types, which a graph with one type can do without."""
    types = data.edges.types
    most = 2 if types is None else 3
    least = 2 if types is None or len(types.categories) == 1 else 3
    with suppress(TypeError, ValueError):
        if isinstance(pairs, pd.DataFrame):
            table = _ends_first(data, pairs).iloc[:, :least]
        else:
            table = pd.DataFrame(np.asarray(pairs) if hasattr(pairs, "shape") else list(pairs), dtype=object)
        if len(table) == 0:
            return [pd.Index([])] * least
        if least <= table.shape[1] <= most:
            return [pd.Index(column) for _, column in table.items()]
    row = "source id, target id" + ", edge type" * (least > 2)
    raise DglsslError(f"pairs must be a table, an array or a list with a row ({row}) for each pair")


def _ends_first(data: Data, table: pd.DataFrame) -> pd.DataFrame:
    """If its columns are named after the two ends. Otherwise they stay in their order."""
    table = table.rename(columns=lambda name: str(name).casefold())
    sides = [[name.casefold() for name in side_names(data)]] if data.kind == "bipartite" else []
    for ends in [*sides, ["source", "target"], ["user", "item"]]:
        if set(ends) <= set(table.columns):
            return table[[*ends, *(name for name in table.columns if name not in ends)]]
    return table


def _nodes(data: Data, ids: pd.Index, side: np.ndarray | None) -> np.ndarray:
    """Ids match as text, as 7 does "7". Where both sides have a 7, it means the one on this side."""
    texts = ids.astype(str)
    found = _places(data.node_ids.astype(str), texts)
    if side is not None:
        within = _places(ids_within_sides(data)[side].astype(str), texts)
        found = np.where(within >= 0, np.flatnonzero(side)[within], found)
    if len(strangers := ids[found < 0].unique()):
        raise DglsslError(f"{data.name} has no node with the id {listing(map(repr, strangers.tolist()), 5)}")
    if side is not None and not side[found].all():
        raise DglsslError(
            f"{texts[side[found].argmin()]} is on the wrong side: each pair is ({listing(side_names(data))})"
        )
    return found


def _places(known: pd.Index, wanted: pd.Index) -> np.ndarray:
    if not known.is_unique:
        raise DglsslError(f"the id {known[known.duplicated()][0]!r} names several nodes")
    return known.get_indexer(wanted)


def _type_codes(data: Data, columns: list[pd.Index], count: int) -> np.ndarray | None:
    if data.edges.types is None:
        return None
    if not columns:
        return np.zeros(count, np.int64)
    known = data.edges.types.categories.astype(str)
    codes = known.get_indexer(columns[0].astype(str))
    if (codes < 0).any():
        raise unknown("edge type", columns[0][codes.argmin()], known)
    return codes
