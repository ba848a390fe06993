"""GROVER's block: attention within each molecule, with queries, keys and values from message passing."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.kernels import Pattern, SparseMatrix
from dglssl.nn.activations import PReLU
from dglssl.nn.heads import mlp
from dglssl.nn.layers import heads_sharing

WIDEST_DRAW = 3  # hops either side of the depth


def following_arcs(adjacency: SparseMatrix) -> SparseMatrix:
    """A row per arc, which lists the arcs that lead into it, other than its own reverse."""
    arcs = adjacency.pattern
    pairs, earlier = arcs.take_rows(arcs.cols)
    onward = (pairs.cols != arcs.rows[pairs.rows]).nonzero().view(-1)
    return adjacency.rearranged(
        Pattern(pairs.rows[onward], earlier[onward], (len(arcs),) * 2), earlier[onward]
    )


class DynamicMPN(nn.Module):
    """One weight for every hop. In training, each call draws its own number of hops."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.depth, self.mix, self.activate = depth, nn.Linear(width, width, bias=False), PReLU()

    def forward(self, neighbours: SparseMatrix, start: Tensor) -> Tensor:
        offset = round(float(torch.randn(()).clamp(-WIDEST_DRAW, WIDEST_DRAW))) if self.training else 0
        h = start
        for _ in range(max(self.depth + offset, 1)):
            h = self.activate(self.mix(neighbours @ h) + start)
        return h


class GTransformer(nn.Module):
    """On atoms, or on directed bonds. The heads share the width, and so the three networks, between them."""

    def __init__(self, inputs: int, width: int, depth: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads_sharing(width, heads)
        self.start = nn.Sequential(nn.Linear(inputs, width), PReLU(), nn.LayerNorm(width))
        self.networks = nn.ModuleList(DynamicMPN(width, depth) for _ in ("queries", "keys", "values"))
        self.join = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout))
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, neighbours: SparseMatrix, members: Pattern) -> Tensor:
        """`members` has a row for each molecule, which lists its rows of `x`."""
        start = self.start(x)
        parts = [F.layer_norm(network(neighbours, start), start.shape[1:]) for network in self.networks]
        return self.norm(self.join(attend_within(members, *parts, heads=self.heads)) + parts[-1])


def attend_within(members: Pattern, *parts: Tensor, heads: int) -> Tensor:
    """Scaled dot-product attention of queries, keys and values, on molecules padded to one length."""
    count, length, width = members.shape[0], max(int(members.counts.max()), 1), parts[0].shape[1]
    slots = members.rows * length + members.cols - members.starts[members.rows]
    queries, keys, values = (
        part.new_zeros(count * length, width)
        .index_copy(0, slots, part)
        .view(count, length, heads, -1)
        .transpose(1, 2)
        for part in parts
    )
    real = torch.arange(length, device=slots.device) < members.counts.clamp(min=1)[:, None]
    attended = F.scaled_dot_product_attention(queries, keys, values, real[:, None, None])
    return attended.transpose(1, 2).reshape(-1, width).index_select(0, slots)


class Output(nn.Module):
    """A feed-forward layer on summed messages beside the raw features."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.layers = mlp(width + features, width, width, activation="prelu").append(nn.LayerNorm(width))

    def forward(self, summed: Tensor, features: Tensor) -> Tensor:
        return self.layers(torch.cat([summed, features], dim=1))
