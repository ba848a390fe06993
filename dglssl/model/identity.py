"""What tells one run from another: a checkpoint and every rank must agree with it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from dglssl.data import Data, Labels, OneHot, Split
from dglssl.model.digests import digest, fingerprint
from dglssl.model.fitted import Fitted
from dglssl.model.storage import RUNTIME_OPTIONS
from dglssl.registry import Scheme

COMPARED_CELLS = 250_000_000  # of a larger feature matrix, only some evenly spaced rows are read
COMPARED_ROWS = 1000


def describe_run(
    state: Fitted, data: Data, scheme: Scheme, labels: tuple[Labels, Split] | None, ranks: int
) -> dict[str, str]:
    config = state.method.config
    options = [name for name in state.info.options if name not in RUNTIME_OPTIONS]
    return {
        "method": state.info.name,
        "scheme": scheme,
        "number of ranks": str(ranks),
        **describe_data(data if state.info.uses_features else replace(data, features=None)),
        "labels": digest(_taught_arrays(*labels) if labels else []),
        **{f"option {name}": repr(getattr(config, name)) for name in options},
    }


def describe_data(data: Data) -> dict[str, str]:
    """It reads the raw data, since another processor may round the encoded features otherwise."""
    edges = data.edges
    arrays: dict[str, list[Any]] = {
        "nodes": [np.array([data.num_nodes, len(data)]), data.offsets],
        "features": _feature_arrays(data.features),
        "edge weights": [edges.weights],
        "edge times or features": [edges.times, *_feature_arrays(edges.features)],
        "types": [types.codes for types in (data.node_types, edges.types) if types is not None],
        "labels": [data.labels and data.labels.values, *_split_arrays(data.split)],
    }
    digests = {name: digest(parts) for name, parts in arrays.items()}
    return {"edges": fingerprint(data), **digests, "meta-paths": repr(data.metapaths)}


def _taught_arrays(labels: Labels, split: Split) -> list[np.ndarray]:
    """Test rows never reach training, so they may change."""
    taught = replace(split, test=split.test[:0])
    return [*_split_arrays(taught), labels.values[split.train], labels.values[split.valid]]


def _split_arrays(split: Split | None) -> list[np.ndarray]:
    """With the parts' sizes, since a digest does not see where one array ends and the next begins."""
    parts = [split.train, split.valid, split.test] if split else []
    return [np.array(list(map(len, parts))), *parts]


def _feature_arrays(features: Any) -> list[np.ndarray]:
    if features is None:
        return []
    if isinstance(features, pd.DataFrame):
        return [pd.util.hash_pandas_object(features, index=False, categorize=False).to_numpy()]
    if isinstance(features, OneHot):
        return [features.columns]
    if issparse(features):
        return [features.indptr, features.indices, features.data]
    return [features if features.size <= COMPARED_CELLS else features[:: -(-len(features) // COMPARED_ROWS)]]
