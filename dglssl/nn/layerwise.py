"""Exact inference on a large graph: one layer at a time, and a few thousand nodes at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from dglssl.batch import Batch
from dglssl.kernels import Features, Pattern, SparseMatrix, take_rows
from dglssl.memory import require_memory
from dglssl.nn.layers import Layer

ENTRIES_AT_ONCE = 100_000  # nodes and their arcs


def layer_by_layer(
    batch: Batch, layers: Iterable[Any], finishes: Iterable[Any], widths: Sequence[int]
) -> list[Tensor]:
    """Every layer's output for every node. Beside those, it holds only what one chunk of nodes reads."""
    count, device = batch.num_nodes, batch.device
    require_memory(4 * count * sum(widths), f"embedding {count:,} nodes", "fit with a lower hidden", device)
    degrees = batch.adjacency.sent if batch.degrees is None else batch.degrees
    nodes = torch.arange(count, device=device)
    _, sizes = ((batch.adjacency.pattern.starts[:-1] + nodes) // ENTRIES_AT_ONCE).unique_consecutive(
        return_counts=True
    )

    x, outputs = batch.features, []
    for layer, finish, width in zip(layers, finishes, widths, strict=True):
        output = torch.empty(count, width, device=device)
        for targets, rows in zip(nodes.split(sizes.tolist()), output.split(sizes.tolist()), strict=True):
            block, sources = batch.adjacency.incoming(targets)
            operator = layer.operator(replace(batch, adjacency=block, degrees=degrees[sources]))
            rows.copy_(finish(_convolved(layer, operator, x, sources)))
        outputs.append(x := output)
    return outputs


def _convolved(layer: Layer, operator: SparseMatrix, x: Features, sources: Tensor) -> Tensor:
    """A layer that sums first reads its sources where they lie, which spares a copy of them all."""
    if not layer.sums_first(x, len(operator)):
        return layer(operator, take_rows(x, sources))
    arcs = operator.pattern
    spread = Pattern(arcs.rows, sources.index_select(0, arcs.cols), (len(operator), x.shape[0]))
    return layer(SparseMatrix(spread, operator.values), x)
