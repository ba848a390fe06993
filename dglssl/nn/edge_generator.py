"""The decoder that picks a node's hidden neighbours from nodes of the right type."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.batch import Batch
from dglssl.kernels import positions
from dglssl.losses import edge_generation, mean
from dglssl.nn.by_type import Relations, TypedLinear, node_types


class EdgeGenerator(nn.Module):
    """Scores an arc as cos(W_relation h_target, h_source) / temperature.

    Negatives are fresh nodes of the source's type, and a queue of earlier ones whose vectors are stale.
    """

    queued_nodes: Tensor  # node types x places, newest first: positions in the data, or -1
    queued_vectors: Tensor

    def __init__(self, width: int, relations: Relations, temperature: float, fresh: int, queued: int) -> None:
        super().__init__()
        self.relations, self.temperature, self.fresh = relations, temperature, fresh
        self.query = TypedLinear(relations.count, width, width)
        self.register_buffer("queued_nodes", torch.full((relations.node_types, queued), -1))
        self.register_buffer("queued_vectors", torch.zeros(relations.node_types, queued, width))

    def forward(self, h: Tensor, hidden: Batch, surroundings: Batch) -> Tensor:
        """The loss on the arcs of `hidden`, whose nodes `h` encodes.

        `surroundings` counts the same rows with all their arcs, so that no neighbour is a negative.
        """
        types, arcs, relations = node_types(hidden), hidden.adjacency.pattern, self.relations.of_arcs(hidden)
        row_of = positions(arcs.rows, hidden.centres, len(h))
        losses = [h[:0, 0]]
        for kind in types[arcs.cols].unique().tolist():
            here = types[arcs.cols] == kind
            questions, asking = (relations[here] * len(h) + row_of[here]).unique(return_inverse=True)
            asking, sources = _distinct(asking, arcs.cols[here], len(h))
            rows = questions % len(h)
            nodes, negatives = self._negatives(kind, hidden.nodes[types == kind], h[types == kind])
            queries = self.query(hidden.count(h).index_select(0, rows), questions // len(h))
            excluded = _is_near(surroundings, nodes)[rows]
            neighbours = h.index_select(0, sources)
            losses.append(edge_generation(queries, asking, neighbours, negatives, excluded, self.temperature))
        return mean(torch.cat(losses))

    def score(self, sources: Tensor, targets: Tensor, relations: Tensor) -> Tensor:
        return F.cosine_similarity(self.query(targets, relations), sources) / self.temperature

    def _negatives(self, kind: int, nodes: Tensor, h: Tensor) -> tuple[Tensor, Tensor]:
        drawn = torch.randperm(len(nodes), device=h.device)[: self.fresh]
        earlier, vectors = self.queued_nodes[kind], self.queued_vectors[kind]
        usable = (earlier >= 0) & ~torch.isin(earlier, nodes[drawn])
        nodes, h = torch.cat([nodes[drawn], earlier[usable]]), torch.cat([h[drawn], vectors[usable]])
        kept = min(len(nodes), len(earlier))
        earlier[:kept], vectors[:kept] = nodes[:kept], h[:kept].detach()
        return nodes, h


def _distinct(first: Tensor, second: Tensor, bound: int) -> tuple[Tensor, Tensor]:
    """Each pair once, so that an edge repeated at other times counts once."""
    keys = (first * bound + second).unique()
    return keys // bound, keys % bound


def _is_near(batch: Batch, nodes: Tensor) -> Tensor:
    """Rows x nodes: whether the node, given by its position in the data, is the row or sends it an arc."""
    arcs = batch.adjacency.pattern
    arcs = arcs if batch.counted is None else arcs.take_rows(batch.counted)[0]
    near, places = batch.rows[:, None] == nodes, positions(batch.nodes[arcs.cols], nodes)
    near[arcs.rows[places >= 0], places[places >= 0]] = True
    return near
