"""The largest dot products between two sets of rows, exactly, in memory that is linear in the rows."""

import torch
from torch import Tensor

from dglssl.kernels.features import Features, dense, take_rows
from dglssl.kernels.pattern import Pattern

BLOCK_ENTRIES, FEWEST_ROWS = 2_000_000, 32
GROUP = 16  # scores that one maximum stands for


@torch.no_grad()
def top_dots(
    left: Features, right: Features, k: int, without: Pattern | None = None, bias: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """For each row i of `left`, the k largest left_i . right_j + bias_j in falling order, and their j.

    There are fewer if `right` has fewer rows. The pairs (i, j) of `without` score minus infinity, so they
    appear only where nothing else is left.
    """
    count, height = left.shape[0], max(BLOCK_ENTRIES // max(*right.shape, 1), FEWEST_ROWS)
    k, rows = min(k, right.shape[0]), torch.arange(count, device=left.device)
    # Made first: small results left among the freed blocks would keep the allocator from reusing them.
    values = dense(take_rows(left, rows[:0])).new_empty(count, k)
    cols = torch.empty_like(values, dtype=torch.int64)
    for index in rows.split(height):
        block = dense(take_rows(left, index))
        scores = block @ right.T if isinstance(right, Tensor) else (right @ block.T).T
        if bias is not None:
            scores += bias
        if without is not None:
            pairs, _ = without.take_rows(index)
            scores[pairs.rows, pairs.cols] = -torch.inf
        best, cols[index] = _largest(scores, k)
        values[index] = best.to(values.dtype)
    return values, cols


def _largest(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """A maximum is vectorised, unlike `topk`, and the k largest lie in the k groups of largest maximum."""
    rows, width = scores.shape
    groups = width // GROUP
    if groups < 4 * k or not scores.is_cpu:
        return scores.topk(k)
    maxima = scores[:, : groups * GROUP].unflatten(1, (GROUP, groups)).amax(1)
    members = maxima.topk(k, sorted=False).indices[:, :, None] + groups * torch.arange(GROUP)
    cols = torch.cat([members.flatten(1), torch.arange(groups * GROUP, width).expand(rows, -1)], dim=1)
    values, places = scores.gather(1, cols).topk(k)
    return values, cols.gather(1, places)
