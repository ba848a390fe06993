"""`evaluate`: the protocols by name, and which one suits the data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dglssl.data import Data, HeldOut, Matrix, as_data, split_of
from dglssl.errors import DglsslError, check_option_names, unknown
from dglssl.evaluation.clustering import score_clustering
from dglssl.evaluation.embeddings import as_matrix, dense
from dglssl.evaluation.f1 import score_f1
from dglssl.evaluation.forecasting import score_forecasts
from dglssl.evaluation.links import DotProduct, score_links
from dglssl.evaluation.metrics import labels_of, score_outputs
from dglssl.evaluation.probe import Probe
from dglssl.evaluation.ranking import score_ranking
from dglssl.evaluation.score import Score
from dglssl.evaluation.svm import FOLDS, KERNEL_ROWS, score_svm


def score_probe(z: Matrix, data: Data) -> Score:
    labels, split = labels_of(data, "linear"), split_of(data)
    return score_outputs(
        Probe.fit(z, labels, split)(z), labels, split.test, split.name, "linear probe", split.valid
    )


# Each protocol's function and the options that it takes.
PROTOCOLS: dict[str, tuple[Callable[..., Score], tuple[str, ...]]] = {
    "linear": (score_probe, ()),
    "f1": (score_f1, ("train_share", "known_counts")),
    "clustering": (score_clustering, ("neighbours",)),
    "svm": (score_svm, ()),
    "linear-svm": (partial(score_svm, linear=True), ()),
    "links": (score_links, ()),
    "ranking": (score_ranking, ("k",)),
    "forecasting": (score_forecasts, ()),
}
ON_HELD_OUT_LINKS = ("links", "ranking")


def evaluate(z: Any, data: Any, protocol: str | None = None, **options: Any) -> Score:
    """Score frozen embeddings: a tensor, an array or a sparse matrix with a row for each of `data.ids`.

    `data` is a graph or a collection, or the `HeldOut` from `split_edges`. The default protocol is "links"
    for held-out links, "forecasting" for a series, "svm" for a collection with classes and no split, and
    otherwise "linear". The others are "f1" (options `train_share`, `known_counts`), "clustering"
    (option `neighbours`), "linear-svm" and "ranking" (option `k`).
    """
    data = data if isinstance(data, HeldOut) else as_data(data)
    name = default_protocol(z, data) if protocol is None else checked_protocol(protocol)
    score, accepted = PROTOCOLS[name]
    check_option_names(options, accepted, f" of the {name} protocol")

    if isinstance(data, HeldOut):
        if name not in ON_HELD_OUT_LINKS:
            raise DglsslError(f"held-out links are scored by 'links' or 'ranking', not by {name!r}")
        return score(DotProduct(as_matrix(z, data.train.num_nodes, "nodes")), data, **options)
    if name in ON_HELD_OUT_LINKS:
        raise DglsslError(f"the {name} protocol needs held-out links: train, held_out = split_edges(data)")
    if name == "forecasting":
        return score(None if z is None else dense(as_matrix(z, data.num_nodes, "nodes", dimensions=3)), data)
    z = as_matrix(z, len(data), "graphs" if data.kind == "collection" else "rows", missing=data.missing)
    return score(z, data.without_missing(), **options)


def checked_protocol(protocol: str) -> str:
    if (name := str(protocol).casefold()) not in PROTOCOLS:
        raise unknown("protocol", protocol, PROTOCOLS)
    return name


def default_protocol(z: Any, data: Data | HeldOut) -> str:
    if isinstance(data, HeldOut):
        return "links"
    labels = data.labels
    if data.series is not None and (labels is None or len(np.shape(z)) != 2):
        return "forecasting"
    if (
        data.kind == "collection"
        and data.split is None
        and not data.has_molecules
        and labels is not None
        and labels.task.kind == "classes"
    ):
        # A kernel's cost is quadratic, so a large collection gets the probe.
        return "svm" if FOLDS <= labels.known.sum() <= KERNEL_ROWS else "linear"
    return "linear"
