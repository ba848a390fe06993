from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from dglssl.augment import drop_edges
from dglssl.augment.molecules import hide_atoms, hops_from_random_atoms, pick_atoms
from dglssl.bases.molecular import OnMolecularGIN
from dglssl.batch import Batch
from dglssl.losses import info_nce
from dglssl.nn import mlp
from dglssl.options import Positive, Rate, Weight
from dglssl.plan import Objective
from dglssl.registry import Paper, register

MIXED_SUBGRAPH = 0.8  # of `strength`, at most


@register(
    "molclr",
    family="applications",
    paper=Paper("Wang et al.", 2022, arxiv="2102.10056"),
    inputs=("collection",),
    needs_molecules=True,
)
class MolCLR(OnMolecularGIN):
    """Two damaged copies of a molecule should pick each other from the batch.

    The `views` are "random", with a share `strength` of the atoms hidden and of the bonds deleted;
    "subgraph", where the hidden atoms grow outwards from one and lose the bonds between them; or "mix", a
    smaller subgraph topped up at random. The embedding is `hidden` wide, where the paper's is 512, and
    fine-tuning adds a linear head, where it adds an MLP.
    """

    @dataclass(frozen=True)
    class Config(OnMolecularGIN.Config):
        weight_decay: Weight = 1e-5
        temperature: Positive = 0.1
        views: Literal["random", "subgraph", "mix"] = "random"
        strength: Rate = 0.25

    config: Config

    def build(self) -> None:
        super().build()
        self.represent = nn.Linear(self.width, self.width)
        self.project = mlp(self.width, self.width, -(-self.width // 2))

    def objectives(self) -> list[Objective]:
        return [self.objective(schedule="cosine")]

    def embed(self, batch: Batch) -> Tensor:
        return self.represent(super().embed(batch))

    def loss(self, batch: Batch) -> Tensor:
        first, second = (self.project(self.embed(self.view(batch))) for _ in range(2))
        return info_nce(first, second, self.config.temperature)

    def view(self, batch: Batch) -> Batch:
        views, strength, sizes = self.config.views, self.config.strength, batch.membership.counts
        quota = (strength * sizes).long().clamp(min=1)
        if views == "random":
            return drop_edges(hide_atoms(batch, pick_atoms(batch, quota)), strength, both_ways=True)
        if views == "subgraph":
            removed, view = without_subgraph(batch, quota)
            return hide_atoms(view, removed)
        shares = MIXED_SUBGRAPH * strength * torch.rand(len(batch), device=batch.device)
        removed, view = without_subgraph(batch, (shares * sizes).long())
        still_to_go = 1 - (1 - strength) * arc_counts(batch) / arc_counts(view).clamp(min=1)
        view = hide_atoms(view, pick_atoms(batch, quota, -removed.float()))
        return drop_edges(view, still_to_go, both_ways=True)


def without_subgraph(batch: Batch, sizes: Tensor) -> tuple[Tensor, Batch]:
    """The atoms nearest a random one of each molecule, and the batch without the bonds between them."""
    hops, arcs = hops_from_random_atoms(batch), batch.adjacency.pattern
    removed = pick_atoms(batch, sizes, hops) & hops.isfinite()
    kept = (~(removed[arcs.rows] & removed[arcs.cols])).nonzero().view(-1)
    return removed, batch.with_arcs(arcs.select(kept), kept)


def arc_counts(batch: Batch) -> Tensor:
    return batch.adjacency.pattern.starts[batch.membership.starts].diff()
