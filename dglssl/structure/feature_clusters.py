"""Clusters of node features, which are read a few rows at a time and stay sparse if they are."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from dglssl.kernels import Features
from dglssl.structure.feature_rows import read_rows

ROWS_A_CLUSTER, FEWEST_ROWS = 4, 256  # in a step
PASSES, MOST_STEPS = 5, 100


def feature_clusters(features: Features, clusters: int) -> tuple[Tensor, Tensor]:
    """Each row's cluster and the clusters' centres, by mini-batch k-means seeded from torch's generator."""
    from sklearn.cluster import MiniBatchKMeans

    count, size = features.shape[0], max(ROWS_A_CLUSTER * clusters, FEWEST_ROWS)
    model = MiniBatchKMeans(
        min(clusters, count), n_init=1, compute_labels=False, random_state=int(torch.randint(2**31, ()))
    )
    for _ in range(min(-(-PASSES * count // size), MOST_STEPS)):
        model.partial_fit(_read(features, torch.randperm(count)[:size]))
    found = np.concatenate([model.predict(_read(features, rows)) for rows in torch.arange(count).split(size)])
    centres = torch.from_numpy(model.cluster_centers_)
    return torch.from_numpy(found).long().to(features.device), centres.to(features.device)


def _read(features: Features, rows: Tensor) -> Any:
    part = read_rows(features, rows.to(features.device))
    if isinstance(part, Tensor):
        return part.cpu().numpy()
    matrix = part.to_scipy()  # scikit-learn takes narrow indices only
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix
