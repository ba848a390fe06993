"""The cosines of chosen pairs of feature vectors, and the pairs whose cosine is low."""

import torch
from torch import Tensor

from dglssl.kernels import Features, SparseMatrix, dense
from dglssl.structure.feature_rows import unit_rows

ROWS_AT_ONCE, CANDIDATES = 512, 512
TIE = 1e-6  # cosines that are closer than this come in random order


def partner_cosines(features: Features, partners: Tensor) -> Tensor:
    """The cosine of row i with each of the rows `partners[i]`. That of an all-zero row is zero."""
    found = []
    for index in torch.arange(len(partners), device=partners.device).split(ROWS_AT_ONCE):
        own, others = unit_rows(features, index), unit_rows(features, partners[index].flatten())
        if isinstance(others, SparseMatrix):
            owners = others.pattern.rows // max(partners.shape[1], 1)
            products = others.weights * dense(own)[owners, others.pattern.cols]
            found.append(SparseMatrix(others.pattern, products).sums(by_row=True))
        else:
            found.append((others.view(len(index), -1, others.shape[1]) @ dense(own)[:, :, None]).flatten())
    return torch.cat(found).view(partners.shape)


def least_similar(features: Features, k: int) -> Tensor:
    """For each row, the k of lowest cosine among `CANDIDATES` random rows, with ties broken at random."""
    count, found = features.shape[0], []
    every, order = torch.arange(count, device=features.device), torch.randperm(count, device=features.device)
    for index in every.split(ROWS_AT_ONCE):
        candidates = order[(index[0] + every[:CANDIDATES]) % count]
        cosines = (unit_rows(features, candidates) @ dense(unit_rows(features, index)).T).T
        cosines = cosines + TIE * torch.rand_like(cosines)
        found.append(candidates[cosines.topk(min(k, len(candidates)), largest=False).indices])
    return torch.cat(found)
