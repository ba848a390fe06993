"""Views whose edges are changed so as to raise a loss (Jovanović et al. 2021)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from scipy.sparse import csr_array
from torch import Tensor

from dglssl.augment.arcs import pair_keys
from dglssl.batch import Batch
from dglssl.kernels import Pattern, SparseMatrix
from dglssl.memory import require_memory

BYTES_A_CANDIDATE = 400  # as two arcs, with their weights and gradients in each view


@dataclass(frozen=True, eq=False)
class EdgeMoves:
    """A batch's edges followed by candidate ones, and which of them an adversary may take out or put in."""

    arcs: SparseMatrix  # of both; a candidate weighs one
    edge_of: Tensor  # for each arc; the two arcs of an undirected edge share theirs
    existing: int  # edges
    removable: Tensor
    insertable: Tensor

    @classmethod
    def around(cls, batch: Batch, hops: int, candidates: int | None) -> "EdgeMoves":
        """The moves for the counted nodes, the anchors, under an encoder that reads `hops` hops.

        An edge can go if it carries a message to an anchor. An anchor can be joined to nodes that only other
        anchors read: to all of them, or to those among `candidates` draws.
        """
        old, count, directed = batch.adjacency.pattern, batch.num_nodes, batch.data.directed
        listening, fields = _receptive_fields(batch, hops)
        edges, old_edge_of = pair_keys(old.rows, old.cols, count, directed).unique(return_inverse=True)
        removable = old_edge_of[listening[old.rows] & (old.rows != old.cols)].unique()

        new = pair_keys(*_strangers(batch, fields, candidates), count, directed).unique()
        insertable = len(edges) + torch.arange(len(new), device=batch.device)
        rows, cols, new_edge_of = new // count, new % count, insertable
        if not directed:
            rows, cols, new_edge_of = torch.cat([rows, cols]), torch.cat([cols, rows]), insertable.repeat(2)
        pattern, order = Pattern.from_pairs(
            torch.cat([old.rows, rows]), torch.cat([old.cols, cols]), old.shape
        )
        weights = torch.nn.functional.pad(batch.adjacency.weights, (0, len(rows)), value=1)
        arcs = SparseMatrix(replace(pattern, loop_free=old.loop_free), weights[order])
        return cls(arcs, torch.cat([old_edge_of, new_edge_of])[order], len(edges), removable, insertable)

    def gradients(self, views: Sequence[Batch], loss: Callable[..., Tensor]) -> tuple[Tensor, ...]:
        """Of `loss(*views)`, by a factor on each edge in each view, while the candidates are barely there."""
        start = torch.ones(self.existing + len(self.insertable), device=self.arcs.device)
        start[self.existing :] /= max(len(self.insertable), 1)
        with torch.enable_grad():
            factors = [start.clone().requires_grad_() for _ in views]
            weights = (self.arcs.weights * each.index_select(0, self.edge_of) for each in factors)
            probes = (
                replace(view, adjacency=SparseMatrix(self.arcs.pattern, each), edge_data={})
                for view, each in zip(views, weights, strict=True)
            )
            return torch.autograd.grad(loss(*probes), factors, materialize_grads=True)

    def applied(self, view: Batch, gradient: Tensor, remove: float, insert: float) -> Batch:
        """Removes the share of edges with the lowest gradient, and inserts that with the highest."""
        present = torch.arange(len(gradient), device=view.device) < self.existing
        present[_highest(self.removable, -gradient, remove)] = False
        present[_highest(self.insertable, gradient, insert)] = True
        adjacency = self.arcs.select(present[self.edge_of].nonzero().view(-1))
        degrees = None if view.degrees is None else view.degrees * (1 - remove)
        return replace(view, adjacency=adjacency, degrees=degrees, edge_data={})


def _receptive_fields(batch: Batch, hops: int) -> tuple[Tensor, csr_array]:
    """A mask of the nodes within `hops - 1` of an anchor, and a row per anchor of those within `hops`."""
    step = SparseMatrix(batch.adjacency.pattern).to_scipy().astype(bool)
    anchors = Pattern(
        torch.arange(len(batch), device=batch.device), batch.centres, (len(batch), batch.num_nodes)
    )
    fields = SparseMatrix(anchors).to_scipy().astype(bool)
    for _ in range(hops):
        fields, inner = fields + fields @ step, fields
    return torch.from_numpy(inner.sum(axis=0) > 0).to(batch.device), fields


def _strangers(batch: Batch, fields: csr_array, candidates: int | None) -> tuple[Tensor, Tensor]:
    """Anchors, each with a node that is in some receptive field but not in its own."""
    read = torch.from_numpy(fields.sum(axis=0).nonzero()[0])
    each = len(read) if candidates is None else min(candidates, len(read))
    purpose = f"weighing {each:,} new edges for each of {len(batch):,} nodes"
    require_memory(BYTES_A_CANDIDATE * each * len(batch), purpose, "lower candidates or contrast_size")
    anchors = torch.arange(len(batch)).repeat_interleave(each)
    others = read.repeat(len(batch)) if each == len(read) else read[torch.randint_like(anchors, len(read))]
    outside = ~SparseMatrix.from_scipy(fields).pattern.contains(Pattern(anchors, others, fields.shape))
    return batch.centres[anchors[outside].to(batch.device)], others[outside].to(batch.device)


def _highest(edges: Tensor, scores: Tensor, share: float) -> Tensor:
    """Ties fall at random: an encoder that ignores edge weights leaves every score at zero."""
    edges = edges[torch.randperm(len(edges), device=edges.device)]
    return edges[scores[edges].topk(round(share * len(edges)), sorted=False).indices]
