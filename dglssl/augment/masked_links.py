"""Views with some links hidden in both directions, for the methods that must tell which are missing."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dglssl.augment.arcs import keep_arcs
from dglssl.augment.chance import survives
from dglssl.augment.pairs import unlinked
from dglssl.batch import Batch
from dglssl.kernels import Pattern
from dglssl.structure import random_walks


@dataclass(frozen=True, eq=False)
class MaskedLinks:
    """Pairs are 2 x P positions in the encoding of `view`, with a row of the original batch first."""

    view: Batch  # without the hidden links; it counts the batch's rows, and then their neighbours
    hidden: Tensor  # the hidden links of the batch's rows, each once
    arcs: Pattern  # all that led into the batch's rows, hidden or not

    def non_links(self, count: int) -> Tensor:
        """`count` uniformly drawn pairs, less any that were linked."""
        pairs = torch.stack(
            [torch.randint(size, (count,), device=self.view.device) for size in self.arcs.shape]
        )
        return pairs[:, unlinked(self.arcs, pairs)]


def mask_links(batch: Batch, rate: float) -> MaskedLinks:
    """Hides each link with probability `rate`."""
    arcs = batch.adjacency.pattern
    return _without(batch, ~survives(len(arcs), rate, batch).index_select(0, arcs.link_of))


def mask_paths(batch: Batch, rate: float, steps: int) -> MaskedLinks:
    """Hides the links along random walks, one of which starts from each node with probability `rate`."""
    arcs, starts = batch.adjacency.pattern, ~survives(batch.num_nodes, rate, batch)
    walks = random_walks(batch.adjacency, starts.nonzero().view(-1), steps + 1)
    walked = Pattern(walks[:, :-1].flatten(), walks[:, 1:].flatten(), arcs.shape).contains(arcs)
    return _without(batch, torch.zeros_like(walked).index_fill_(0, arcs.link_of[walked], True)[arcs.link_of])


def _without(batch: Batch, hidden: Tensor) -> MaskedLinks:
    """`hidden` masks the arcs. Self-loops stay, since they link no two nodes."""
    pattern = batch.adjacency.pattern
    hidden = hidden & (pattern.rows != pattern.cols)
    view = keep_arcs(batch, ~hidden)
    if batch.degrees is not None:
        view = replace(view, degrees=batch.degrees * (len(view.adjacency.pattern) / max(len(pattern), 1)))
    arcs = pattern
    if batch.counted is not None:
        arcs, entries, sources = pattern.incoming(batch.counted)
        view, hidden = replace(view, counted=sources), hidden.index_select(0, entries)
    once = arcs.link_of == torch.arange(len(arcs), device=batch.device)
    return MaskedLinks(view, torch.stack([arcs.rows, arcs.cols])[:, hidden & once], arcs)
