"""Do clusters of the embeddings match the classes?"""

import numpy as np
import torch

from dglssl.data import Data, Matrix
from dglssl.errors import DglsslError
from dglssl.evaluation.embeddings import fixed_draws, for_kernels, for_sklearn, unit_rows
from dglssl.evaluation.metrics import labelled, labels_of
from dglssl.evaluation.score import Score
from dglssl.structure import knn_graph
from dglssl.structure.spectra import leading_eigenvectors

RUNS = 10


def score_clustering(z: Matrix, data: Data, neighbours: int | None = None) -> Score:
    """NMI, ARI and matched accuracy of the labelled rows, with a cluster for each class.

    With `neighbours`, the clustering is spectral, on the graph that joins each row to so many nearest.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score
    from sklearn.metrics import normalized_mutual_info_score as nmi

    labels = labels_of(data, "clustering", "classes")
    rows, classes, count = (
        labelled(labels, np.arange(len(data)), "score"),
        labels.values,
        len(labels.task.outputs),
    )
    if count > len(data):
        raise DglsslError(f"{len(data):,} rows cannot form {count:,} clusters")
    points = for_sklearn(z) if neighbours is None else _spectral(z, neighbours, count)
    runs = [KMeans(count, n_init=1, random_state=seed).fit_predict(points) for seed in range(RUNS)]
    scores, rand, matched = (
        np.array([metric(classes[rows], clusters[rows]) for clusters in runs])
        for metric in (nmi, adjusted_rand_score, matched_accuracy)
    )
    validation = None
    if data.split is not None and len(valid := labelled(labels, data.split.valid)):
        validation = float(np.mean([nmi(classes[valid], clusters[valid]) for clusters in runs]))
    others = {"ARI": float(rand.mean()), "matched accuracy": float(matched.mean())}
    mean, std = float(scores.mean()), float(scores.std())
    probe = "k-means" if neighbours is None else f"spectral clustering of {neighbours} neighbours"
    return Score("NMI", mean, std, True, validation, "all labelled rows", probe, others, f"{RUNS} runs")


def _spectral(z: Matrix, neighbours: int, count: int) -> Matrix:
    if not isinstance(neighbours, int | np.integer) or not 0 < neighbours < z.shape[0]:
        raise DglsslError(f"neighbours={neighbours!r} must be a whole number from 1 to {z.shape[0] - 1:,}")
    with fixed_draws():
        graph = knn_graph(for_kernels(z), int(neighbours))
    return unit_rows(leading_eigenvectors(graph, torch.tensor([0, len(graph)]), count).numpy())


def matched_accuracy(classes: np.ndarray, clusters: np.ndarray) -> float:
    """Accuracy under the best one-to-one naming of the clusters."""
    from scipy.optimize import linear_sum_assignment
    from sklearn.metrics.cluster import contingency_matrix

    counts = contingency_matrix(classes, clusters)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(classes))
