import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn

from dglssl.augment.molecules import hide_atoms, pick_atoms
from dglssl.bases.molecular import OnMolecularGIN
from dglssl.batch import Batch
from dglssl.kernels import pair_dots, segment_mean
from dglssl.losses import cross_view_nce
from dglssl.nn import mlp, readout
from dglssl.options import Count, Epochs, Positive, Rate, Weight
from dglssl.plan import Stage
from dglssl.registry import Paper, register
from dglssl.structure import kmeans

CLUSTERED = 5000  # molecules
UNUSED, ROOT = -1, 0


@register(
    "graphlog",
    family="hybrid",
    paper=Paper("Xu et al.", 2021, arxiv="2106.04113"),
    inputs=("collection",),
    needs_molecules=True,
)
class GraphLoG(OnMolecularGIN):
    """Masked atoms and molecules should match their clean selves, and settle in a tree of prototypes.

    The local losses first train alone, for a tenth as long as the `epochs` that follow. Then k-means on a
    sample plants the tree, as in the paper. The losses are the softmaxes of the authors' code, where the
    paper has differences of cosines; as in the paper, an atom's one positive is itself. The numbers of
    `prototypes` are our choice: that code starts each level with 50, and drops the unused.
    """

    @dataclass(frozen=True)
    class Config(OnMolecularGIN.Config):
        epochs: Epochs = 10
        mask_rate: Rate = 0.3
        temperature: Annotated[Positive, Field(ge=0.02)] = 0.04  # lower ones overflow the atoms' softmax
        prototypes: Annotated[tuple[Count, ...], Field(min_length=1)] = (50, 10, 3)  # from the leaves up
        global_weight: Weight = 0.1

    config: Config
    levels: Any  # a list of `Level`, from the leaves up

    def build(self) -> None:
        super().build()
        self.project = mlp(self.width, self.width, self.width)
        self.levels = nn.ModuleList(Level(count, self.width) for count in self.config.prototypes)

    def stages(self, whole: Batch) -> Iterator[Stage]:
        config = self.config
        steps = config.steps_per_epoch or math.ceil(len(whole) / (config.batch_size or len(whole)))
        epochs = math.ceil(config.epochs / 10)
        steps = math.ceil(steps * config.epochs / 10 / max(epochs, 1))
        yield self.stage(name="local", epochs=epochs, steps_per_epoch=steps)
        if epochs:
            self.plant(whole.sample(CLUSTERED))
            yield self.stage(name="local and global")

    @torch.no_grad()
    def plant(self, sample: Batch) -> None:
        """Each level's prototypes are the cluster centres of the level below."""
        self.eval()
        points = torch.cat([self.project(self.embed(part)) for part in sample.chunks(256, shuffle=False)])
        parents, used = None, None
        for level in self.levels:
            clusters = kmeans(F.normalize(points), len(level.vectors))
            if parents is not None:
                parents[used] = clusters
            level.vectors.copy_(segment_mean(F.normalize(points), clusters, len(level.vectors)))
            used, parents = clusters.unique(), level.parents.fill_(UNUSED)
            parents[used], points = ROOT, level.vectors[used]

    def loss(self, batch: Batch) -> Tensor:
        config = self.config
        hidden = pick_atoms(batch, (config.mask_rate * batch.membership.counts).long() + 1)
        clean, masked = self.atoms(batch), self.atoms(hide_atoms(batch, hidden))
        graphs, masked_graphs = (self.project(readout(batch, h, "mean")) for h in (clean, masked))
        local = self.atom_loss(batch, self.project(clean), self.project(masked[hidden]), hidden)
        local = local + cross_view_nce(masked_graphs, graphs, config.temperature)
        planted = (self.levels[0].parents != UNUSED).any()
        return local + config.global_weight * self.prototype_loss(graphs) if planted else local

    def atom_loss(self, batch: Batch, clean: Tensor, masked: Tensor, hidden: Tensor) -> Tensor:
        """Each hidden atom picks itself from the clean atoms of its own molecule."""
        clean, masked = F.normalize(clean.float()), F.normalize(masked.float()) / self.config.temperature
        rivals, _ = batch.membership.take_rows(batch.membership.rows[hidden])
        odds = pair_dots(rivals, masked, clean).exp()
        totals = odds.new_zeros(len(masked)).index_add(0, rivals.rows, odds)
        return (totals.log() - (masked * clean[hidden]).sum(1)).mean()

    def prototype_loss(self, graphs: Tensor) -> Tensor:
        """From the root down, a molecule picks its nearest among siblings, and a prototype its parent."""
        chosen, above = torch.full((len(graphs),), ROOT, device=graphs.device), None
        losses, temperature = [], self.config.temperature
        for level in reversed(self.levels):
            logits = level.logits(graphs, level.parents == chosen[:, None], temperature)
            chosen, used = logits.argmax(1), level.parents != UNUSED
            losses.append(F.cross_entropy(logits, chosen))
            if above is not None:
                logits = above.logits(level.vectors[used], above.parents != UNUSED, temperature)
                losses.append(F.cross_entropy(logits, level.parents[used]))
            above = level
        return torch.stack(losses).sum()


class Level(nn.Module):
    """Prototypes, each with its parent's place in the level above."""

    parents: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.zeros(count, width))
        self.register_buffer("parents", torch.full((count,), UNUSED))

    def logits(self, points: Tensor, allowed: Tensor, temperature: float) -> Tensor:
        return (F.normalize(points) @ F.normalize(self.vectors).T / temperature).masked_fill(
            ~allowed, -torch.inf
        )
