from dataclasses import dataclass

import torch
from torch import Tensor

from dglssl.bases.node_graph import NodeGraphContrast
from dglssl.batch import Batch
from dglssl.losses import node_graph_jsd
from dglssl.nn import ResidualHead, pool_layers
from dglssl.options import Weight
from dglssl.registry import Paper, register


@register(
    "infograph",
    family="contrast",
    paper=Paper("Sun et al.", 2020, arxiv="1908.01000"),
    inputs=("collection",),
)
class InfoGraph(NodeGraphContrast):
    """A node, seen at every depth, should score high with its own graph and low with the batch's others.

    Each step scores `contrast_size` of the batch's nodes, where the paper scores all. A `transfer_weight`
    makes it InfoGraph*, which is meant for joint training: a second encoder takes over this task, and the
    one that serves the labels only has to agree with it on which graph is which. The paper's weight is
    0.001. It compares the two encoders layer by layer; here, as in its code, their embeddings are compared.
    Both are GINs, where InfoGraph*'s have edge-conditioned layers and a Set2Set readout. The code's optional
    matching of a prior is left out.
    """

    @dataclass(frozen=True)
    class Config(NodeGraphContrast.Config):
        transfer_weight: Weight = 0.0

    config: Config
    presets = {
        "mutag": {"epochs": 30, "layers": 4, "lr": 0.003},
        "proteins": {"epochs": 14},
        "imdb-binary": {"epochs": 16},
        "nci1": {"epochs": 13},
    }

    def build(self) -> None:
        super().build()
        if self.config.transfer_weight:
            self.unsupervised = self.make_encoder(norm="after")
            self.project_student = ResidualHead(self.width, self.width)
            self.project_teacher = ResidualHead(self.width, self.width)

    def loss(self, batch: Batch) -> Tensor:
        if not self.config.transfer_weight:
            return node_graph_jsd(*self.projected(batch, self.encoder.layer_outputs(batch)))
        layers = self.unsupervised.layer_outputs(batch)
        transfer = node_graph_jsd(
            self.project_student(self.embed(batch)),
            self.project_teacher(pool_layers(batch, layers)),
            torch.arange(len(batch), device=batch.device),
        )
        return node_graph_jsd(*self.projected(batch, layers)) + self.config.transfer_weight * transfer
