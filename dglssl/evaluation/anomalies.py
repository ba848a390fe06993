"""How well scores single out known anomalies, and the scores that need no training."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags

from dglssl.data import Data, FeatureSchema, Matrix, as_data
from dglssl.errors import DglsslError, listing
from dglssl.evaluation.embeddings import for_kernels
from dglssl.evaluation.metrics import roc_auc
from dglssl.evaluation.score import Score, standard_error
from dglssl.structure.row_lengths import row_lengths

DEGREE, FEATURES = "degree", "features alone"
YES_OR_NO = ({"0", "1"}, {"false", "true"}, {"no", "yes"}, {"n", "y"})  # the yes of each sorts last


def score_anomalies(scores: Any, data: Any, scorer: str = "anomaly scores") -> Score:
    """The ROC-AUC, over the labelled rows, of a number for each of `data.ids` that is higher if stranger."""
    data = as_data(data)
    scores = np.asarray(scores.reindex(data.ids) if isinstance(scores, pd.Series) else scores, float)
    code, labels = anomalous_class(data), data.labels
    if scores.shape != (len(data),) or not np.isfinite(scores).all():
        raise DglsslError(
            f"anomaly scores must be {len(data):,} finite numbers, one for each row of {data.name}"
        )
    assert labels is not None
    scores, flagged = scores[labels.known], labels.values[labels.known] == code
    error = standard_error(lambda cases: roc_auc(scores[cases], flagged[cases]), len(scores))
    return Score("ROC-AUC", roc_auc(scores, flagged), error, True, None, "all labelled rows", scorer)


def anomalous_class(data: Data) -> int:
    """The code of the class that marks an anomaly: a yes, true or 1, and of other names the rarer."""
    if data.labels is None:
        raise DglsslError(f"{data.name} has no label that says which rows are anomalies")
    task = data.labels.task
    if task.kind != "classes" or len(task.outputs) != 2:
        found = f"the classes {listing(task.outputs, 6)}" if task.kind == "classes" else "no classes"
        raise DglsslError(f"a label of anomalies has two classes, such as 0 and 1; {task.name!r} has {found}")
    names = [str(name).casefold() for name in task.outputs]
    if set(names) in YES_OR_NO:
        return names.index(max(names))
    first, second = np.bincount(data.labels.values[data.labels.known], minlength=2)
    if first == second:
        raise DglsslError(
            f"label {task.name!r} has {task.outputs[0]!r} as often as {task.outputs[1]!r}, so either could "
            "mean an anomaly; mark anomalies with 1 and the others with 0"
        )
    return int(second < first)


def anomaly_controls(data: Any) -> dict[str, Score]:
    """What the edges alone achieve, and the features alone if there are any."""
    data = as_data(data)
    if data.kind == "collection":
        raise DglsslError(
            f"the anomaly controls score the nodes of one graph, and {data.name} is a collection"
        )
    controls, columns = {DEGREE: degrees(data)}, FeatureSchema.fit(data)
    if columns.source is not None:
        controls[FEATURES] = distances_from_mean(columns.encode(data))
    return {name: score_anomalies(scores[: len(data)], data, name) for name, scores in controls.items()}


def degrees(data: Data) -> np.ndarray:
    """The weight of each node's arcs, in and out."""
    adjacency = data.adjacency()
    return adjacency.sum(axis=0) + adjacency.sum(axis=1)


def distances_from_mean(encoded: Matrix) -> np.ndarray:
    """Squared. A bag of words gets its rows' lengths back, as it does in the detectors."""
    rows = for_kernels(encoded)
    x = diags(row_lengths(rows).numpy()) @ encoded
    x = x if isinstance(x, np.ndarray) else csr_array(x)
    centre = x.mean(axis=0)
    return (x * x).sum(axis=1) - 2 * (x @ centre) + centre @ centre
