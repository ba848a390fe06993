from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

from dglssl import DglsslError
from dglssl.data import Data, Edges
from dglssl.data.labels import make_labels
from dglssl.evaluation import anomaly_controls, score_anomalies
from tests import graphs

SCORES = [0.1, 0.9, 0.3, 0.3, 0.8, 0.2]


def star(*labels, **parts):
    edges = Edges(np.zeros(5, int), np.arange(1, 6))
    return Data.build(6, edges, labels=make_labels(pd.Series(labels)) if labels else None, **parts)


@pytest.mark.parametrize(
    ("labels", "flags"),
    [
        ([0, 1, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1]),
        (["No", "Yes", "No", "Yes", "Yes", "No"], [0, 1, 0, 1, 1, 0]),
        (["ok", "fraud", "ok", "fraud", "ok", None], [0, 1, 0, 1, 0]),
    ],
)
def test_a_yes_or_else_the_rarer_class_is_the_anomaly(labels, flags):
    expected = roc_auc_score(flags, SCORES[: len(flags)])
    assert score_anomalies(SCORES, star(*labels)).mean == pytest.approx(expected)


def test_a_series_is_matched_by_id():
    data, scores = star(0, 1, 0, 0, 1, 0), pd.Series(SCORES)
    assert score_anomalies(scores.sort_values(), data).mean == 1


@pytest.mark.parametrize(
    ("scores", "labels", "message"),
    [
        (SCORES, "", "has no label"),
        (SCORES, "abcabc", "has the classes a, b, c"),
        (SCORES, "ababab", "as often as"),
        (SCORES[1:], "aaaaab", "must be 6 finite numbers"),
    ],
)
def test_what_cannot_be_scored_is_refused(scores, labels, message):
    with pytest.raises(DglsslError, match=message):
        score_anomalies(scores, star(*labels))


def test_each_control_sees_its_own_kind_of_anomaly():
    words = np.eye(6, 40, dtype=np.float32)
    words[3, 20:] = 1
    hub, wordy = (star(*(np.arange(6) == node), features=csr_array(words)) for node in (0, 3))
    assert anomaly_controls(hub)["degree"].mean == anomaly_controls(wordy)["features alone"].mean == 1
    assert anomaly_controls(wordy)["degree"].mean < 0.5
    assert list(anomaly_controls(replace(hub, features=None))) == ["degree"]


def test_a_collection_has_no_controls():
    with pytest.raises(DglsslError, match="nodes of one graph"):
        anomaly_controls(replace(graphs.collection(), labels=make_labels(np.arange(24) % 2)))
