"""Corruption that spares the edges and feature columns of central nodes (Zhu et al. 2021)."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dglssl.augment.arcs import keep_arcs
from dglssl.augment.chance import survives
from dglssl.batch import Batch
from dglssl.kernels import Features, SparseMatrix, dense, scale, take_rows

FLOOR = 1e-8  # under a centrality, as a share of the highest, so that its logarithm is finite
TIE = 1e-5  # logarithms that differ by less are equal but for rounding
CELLS_AT_ONCE = 20_000_000


@dataclass(frozen=True, eq=False)
class Falloff:
    """Rates that fall in a line with a score: from `rate` at the mean score to zero at the highest."""

    highest: float
    gap: float  # from the mean
    rate: float
    cutoff: float

    @classmethod
    def fit(cls, scores: Tensor, rate: float, cutoff: float) -> "Falloff":
        scores = scores[scores.isfinite()]
        highest = float(scores.max()) if len(scores) else 0.0
        return cls(highest, float((highest - scores).mean().nan_to_num()), rate, cutoff)

    def __call__(self, scores: Tensor) -> Tensor:
        if self.gap < TIE or self.rate == 0:
            return torch.full_like(scores, min(self.rate, self.cutoff))
        return ((self.highest - scores) * (self.rate / self.gap)).clamp(max=self.cutoff)


@dataclass(frozen=True, eq=False)
class AdaptiveCorruption:
    """Makes a view of a graph, or of any part of it, at rates that were fitted on the whole."""

    centralities: Tensor
    arc_falloff: Falloff
    column_rates: Tensor
    degrees: Tensor  # the weight that each node is expected to send in a view

    def arc_rates(self, batch: Batch) -> Tensor:
        return self.arc_falloff(_arc_scores(batch, self.centralities.index_select(0, batch.nodes)))

    def __call__(self, batch: Batch) -> Batch:
        arcs = survives(len(batch.adjacency.pattern), self.arc_rates(batch), batch)
        columns = survives(len(self.column_rates), self.column_rates, batch)
        return replace(
            keep_arcs(batch, arcs),
            features=scale(batch.features, cols=columns.float()),
            degrees=None if batch.degrees is None else self.degrees.index_select(0, batch.nodes),
        )


def adaptive_corruptions(
    whole: Batch,
    centralities: Tensor,
    edge_rates: tuple[float, ...],
    column_rates: tuple[float, ...],
    cutoff: float,
) -> list[AdaptiveCorruption]:
    """One for each pair of rates. Those are the means, before each single rate is capped at `cutoff`."""
    centralities = (centralities / centralities.max()).nan_to_num().clamp(min=FLOOR)
    arc_scores, column_scores = _arc_scores(whole, centralities), _column_scores(whole.features, centralities)
    corruptions = []
    for edge_rate, column_rate in zip(edge_rates, column_rates, strict=True):
        arcs = Falloff.fit(arc_scores, edge_rate, cutoff)
        columns = Falloff.fit(column_scores, column_rate, cutoff)
        expected = SparseMatrix(whole.adjacency.pattern, whole.adjacency.weights * (1 - arcs(arc_scores)))
        corruptions.append(AdaptiveCorruption(centralities, arcs, columns(column_scores), expected.sent))
    return corruptions


def _arc_scores(batch: Batch, centralities: Tensor) -> Tensor:
    """The log centrality of an arc's target, or of the mean of its ends if the graph is undirected."""
    pattern = batch.adjacency.pattern
    targets = centralities.index_select(0, pattern.rows)
    if batch.data.directed:
        return targets.log()
    return ((targets + centralities.index_select(0, pattern.cols)) / 2).log()


def _column_scores(features: Features, centralities: Tensor) -> Tensor:
    """The log of the summed centrality of the nodes that use a column. Dense values count by magnitude."""
    if isinstance(features, SparseMatrix):
        used = SparseMatrix(features.pattern, (features.weights != 0).float())
        return used.scaled(rows=centralities).sums(by_row=False).log()
    count, width = features.shape
    # Stored features are never read whole.
    parts = torch.arange(count, device=centralities.device).tensor_split(2 + count * width // CELLS_AT_ONCE)
    sums = [centralities[rows] @ dense(take_rows(features, rows)).abs() for rows in parts]
    return torch.stack(sums).sum(0).log()
