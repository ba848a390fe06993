from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from dglssl.augment import GraphAugmentation, augment_each
from dglssl.bases.pooled_gin import PooledGIN
from dglssl.batch import Batch
from dglssl.losses import cross_view_nce
from dglssl.nn import mlp
from dglssl.options import Positive, Rate
from dglssl.registry import Paper, register


@register(
    "graphcl", family="contrast", paper=Paper("You et al.", 2020, arxiv="2010.13902"), inputs=("collection",)
)
class GraphCL(PooledGIN):
    """A graph should pick its own augmented copy from those of the batch's other graphs.

    As in the authors' setting for the TU sets, one view is clean, and for the other each graph draws one of
    the `augmentations`. They follow the paper: edges are both dropped and added, and a subgraph keeps growing
    until it has lost only a share `strength` of the nodes. Masked features are zero, where their code has
    noise.
    """

    @dataclass(frozen=True)
    class Config(PooledGIN.Config):
        temperature: Positive = 0.2
        augmentations: Annotated[tuple[GraphAugmentation, ...], Field(min_length=1)] = ("nodes", "subgraph")
        strength: Rate = 0.2

    config: Config
    presets = {}

    def build(self) -> None:
        super().build()
        self.project = mlp(self.width, self.width, self.width)

    def loss(self, batch: Batch) -> Tensor:
        config = self.config
        choices = torch.randint(len(config.augmentations), (len(batch),), device=batch.device)
        augmented = augment_each(batch, config.augmentations, choices, config.strength)
        clean, other = (self.project(self.embed(view)) for view in (batch, augmented))
        return cross_view_nce(clean, other, config.temperature, decoupled=True)
