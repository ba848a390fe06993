"""How long each row of a bag of words was before the encoding evened them out."""

import torch
from torch import Tensor

from dglssl.kernels import Features
from dglssl.structure.feature_rows import read_rows, squared_lengths

ROWS_AT_ONCE = 512


def row_lengths(features: Features) -> Tensor:
    """Each row's sum over its norm, relative to the mean. For flags it is the root of their number.

    It is 1 for an empty row, and for every row of signed features, which are no bag of words.
    """
    count, totals = features.shape[0], []
    ones = torch.ones(count, device=features.device)
    for index in torch.arange(count, device=features.device).split(ROWS_AT_ONCE):
        rows = read_rows(features, index)
        if ((rows if isinstance(rows, Tensor) else rows.weights) < 0).any():
            return ones
        totals.append(
            (rows.sum(1) if isinstance(rows, Tensor) else rows.sums(by_row=True), squared_lengths(rows))
        )
    sums, squares = map(torch.cat, zip(*totals, strict=True))
    lengths = sums * squares.rsqrt()
    return torch.where(squares > 0, lengths / lengths[squares > 0].mean(), ones)
