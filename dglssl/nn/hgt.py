"""The Heterogeneous Graph Transformer (Hu et al. 2020)."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.batch import Batch
from dglssl.kernels import Pattern, SparseMatrix, dense, pair_dots, segment_softmax, take_rows
from dglssl.nn.by_type import Relations, TypedLinear, node_types
from dglssl.nn.encoders import Encoder
from dglssl.nn.layers import heads_sharing


class HGTLayer(nn.Module):
    """Attention whose keys, queries and values depend on node types, and whose matching on the relation.

    A target's update is mixed with its input by a learned gate, and normalised. Edge weights scale attention.
    """

    def __init__(self, width: int, heads: int, relations: Relations, dropout: float = 0.0) -> None:
        super().__init__()
        self.heads = heads = heads_sharing(width, heads)
        self.query, self.key, self.value, self.update = (
            TypedLinear(relations.node_types, width, width) for _ in range(4)
        )
        self.match, self.message = (
            TypedLinear(relations.count, width // heads, width // heads, heads) for _ in range(2)
        )
        self.priority = nn.Parameter(torch.ones(relations.count, heads))
        self.gate = nn.Parameter(torch.ones(relations.node_types))
        self.dropout, self.norm = nn.Dropout(dropout), nn.LayerNorm(width)

    def forward(self, arcs: SparseMatrix, relations: Tensor, x: Tensor, types: Tensor) -> Tensor:
        """`x` and `types` describe the sources, which begin with the targets; `relations` the arcs."""
        own, own_types = x[: len(arcs)], types[: len(arcs)]
        gathered = self._attend(
            arcs, relations, self.query(own, own_types), self.key(x, types), self.value(x, types)
        )
        update = self.dropout(self.update(F.gelu(gathered), own_types))
        gate = self.gate.sigmoid().index_select(0, own_types)[:, None]
        return self.norm(own.to(gate.dtype).lerp(update.to(gate.dtype), gate))  # autocast leaves lerp alone

    def _attend(self, arcs: SparseMatrix, relations: Tensor, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        """A target's arcs of one relation form a bundle, and a relation's matrices act once a bundle."""
        count, size = len(self.priority), q.shape[1] // self.heads
        keys, order = (arcs.pattern.rows * count + relations).sort(stable=True)
        bundles, bundle_of = keys.unique_consecutive(return_inverse=True)
        targets, kinds = bundles // count, bundles % count
        members = Pattern(bundle_of, arcs.pattern.cols[order], (len(bundles), len(k)))

        q = self.match(q.index_select(0, targets).view(-1, self.heads, size), kinds)
        q = q * (self.priority.index_select(0, kinds)[..., None] / size**0.5)
        pairs = zip(q.unbind(1), k.split(size, dim=1), strict=True)
        logits = torch.stack([pair_dots(members, *pair) for pair in pairs], dim=1)
        weights = None if arcs.values is None else arcs.values[order, None]
        attention = segment_softmax(arcs.pattern, logits, weights)

        shares = zip(attention.T.contiguous(), v.split(size, dim=1), strict=True)
        sums = torch.stack([SparseMatrix(members, share) @ values for share, values in shares], dim=1)
        return v.new_zeros(len(arcs), v.shape[1]).index_add(0, targets, self.message(sums, kinds).flatten(1))


class HGT(Encoder):
    """Layers of one width, which the features must have too."""

    def __init__(self, width: int, layers: int, heads: int, relations: Relations, dropout: float) -> None:
        super().__init__()
        self.widths, self.relations = [width] * layers, relations
        self.layers = nn.ModuleList(HGTLayer(width, heads, relations, dropout) for _ in range(layers))

    def layer_outputs(self, batch: Batch) -> list[Tensor]:
        nodes, relations = batch.counted, self.relations.of_arcs(batch)
        blocks: list[tuple[SparseMatrix, Tensor]] = []
        for _ in self.layers:
            if nodes is None:
                blocks.append((batch.adjacency, relations))
            else:
                pattern, entries, nodes = batch.adjacency.pattern.incoming(nodes)
                blocks.insert(0, (batch.adjacency.rearranged(pattern, entries), relations[entries]))
        types = node_types(batch) if nodes is None else node_types(batch)[nodes]
        x, outputs = dense(take_rows(batch.features, nodes)), []
        for layer, block in zip(self.layers, blocks, strict=True):
            x = layer(*block, x, types[: len(x)])
            outputs.append(x[: len(batch.centres)])
        return outputs
