from dataclasses import dataclass

import torch
from torch import Tensor

from dglssl.augment import EDITS, edit_each
from dglssl.bases.pooled_gin import PooledGIN
from dglssl.batch import Batch
from dglssl.losses import cross_view_nce
from dglssl.nn import KeyQueue, MomentumCopy, mlp, pool_layers
from dglssl.options import Count, Positive, Rate, Weight
from dglssl.registry import Paper, register

KEY_WIDTH = 128


@register(
    "cssl", family="contrast", paper=Paper("Zeng and Xie", 2021, arxiv="2009.05923"), inputs=("collection",)
)
class CSSL(PooledGIN):
    """Two copies of a graph, each a few edits away from it, should match against a queue of other graphs.

    An edit deletes or inserts an edge or a node. The schemes frozen, finetune and joint are the paper's
    Freeze, Pretrain and Reg. The encoder is a GIN, where the paper's is HGP-SL. The key encoder trails the
    trained one, as in the paper and unlike its code, but faster than the paper's 0.999, to suit short runs.
    The batch's own keys join the queue before the loss, and replace their graphs' older keys. An inserted
    node has the mean of its neighbours' features, where the paper takes the mode of one-hot ones, and frozen
    embeddings get a linear probe, where it fits an MLP.
    """

    @dataclass(frozen=True)
    class Config(PooledGIN.Config):
        lr: Positive = 3e-3
        batch_size: Count | None = 64
        pretext_weight: Weight = 0.1  # the paper has 0.001
        edits: Count = 3  # one after another, for each view
        temperature: Positive = 0.07
        queue_size: Count = 512
        momentum: Rate = 0.9

    config: Config
    presets = {
        "mutag": {"epochs": 20, "edits": 1},
        "proteins": {"epochs": 20, "edits": 1, "lr": 0.01},
        "imdb-binary": {"epochs": 20, "edits": 1},
        "nci1": {"epochs": 10, "edits": 1},
    }

    def build(self) -> None:
        super().build()
        self.project = mlp(self.width, self.width, KEY_WIDTH)
        self.key_encoder, self.project_keys = MomentumCopy(self.encoder), MomentumCopy(self.project)
        self.queue = KeyQueue(self.config.queue_size, KEY_WIDTH)

    def view(self, batch: Batch) -> Batch:
        for _ in range(self.config.edits):
            batch = edit_each(batch, torch.randint(len(EDITS), (len(batch),), device=batch.device))
        return batch

    def loss(self, batch: Batch) -> Tensor:
        queries, other = self.project(self.embed(self.view(batch))), self.view(batch)
        keys = self.project_keys(pool_layers(other, self.key_encoder.layer_outputs(other)))
        return cross_view_nce(queries, self.queue(keys, batch.rows)[0], self.config.temperature)

    def after_step(self, progress: float) -> None:
        self.key_encoder.follow(self.encoder, self.config.momentum)
        self.project_keys.follow(self.project, self.config.momentum)
