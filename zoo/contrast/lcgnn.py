from collections.abc import Iterator
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.bases.pooled_gin import PooledGIN
from dglssl.batch import Batch
from dglssl.errors import DglsslError
from dglssl.nn import KeyQueue, MomentumCopy, pool_layers
from dglssl.options import Count, Epochs, Positive, Rate, Weight
from dglssl.registry import Paper, register


@register(
    "lcgnn",
    family="contrast",
    paper=Paper("Ren et al.", 2021, arxiv="2101.05486"),
    inputs=("collection",),
    schemes=("joint",),
)
class LCGNN(PooledGIN):
    """A classifier whose graphs should also lie near the stored keys of their class, and far from the rest.

    This is the paper's GIN variant. As in its code, each layer's readout has a loss of its own, and a graph's
    own fresh key is one of its positives. The input's readout is left out, since it has nothing to train.
    The bank holds the latest `bank_size` training graphs, and the key encoder trails faster than the paper's
    0.999, to suit short runs.
    """

    @dataclass(frozen=True)
    class Config(PooledGIN.Config):
        epochs: Epochs = 30
        lr: Positive = 3e-3
        batch_size: Count | None = 64
        dropout: Rate = 0.5  # before the classifier
        pretext_weight: Weight = 0.5
        temperature: Positive = 0.07
        bank_size: Count = 4096
        momentum: Rate = 0.9

    config: Config
    presets = {
        "mutag": {"batch_size": 32, "lr": 0.01},
        "proteins": {"epochs": 40, "lr": 0.01},
        "imdb-binary": {"epochs": 20},
        "nci1": {"epochs": 20},
    }

    def build(self) -> None:
        self.encoder = self.make_encoder(norm="after", dropout=0.0)
        self.key_encoder = MomentumCopy(self.encoder)
        self.bank = KeyQueue(min(self.config.bank_size, self.schema.nodes), self.width)

    def make_head(self, outputs: int) -> nn.Module:
        if self.task.kind != "classes":
            raise DglsslError(f"lcgnn needs one class a graph, but {self.task.name!r} holds {self.task.kind}")
        return nn.Sequential(nn.Dropout(self.config.dropout), super().make_head(outputs))

    def batches(self, whole: Batch) -> Iterator[Batch]:
        return whole.labelled().chunks(self.config.batch_size)

    def joint_loss(self, batch: Batch) -> Tensor:
        batch = batch.labelled()
        if len(batch) == 0:
            return torch.zeros((), device=batch.device)
        z = self.embed(batch)
        contrast = self.label_contrast(batch, z)
        return F.cross_entropy(self.head(z), batch.labels) + self.config.pretext_weight * contrast

    def label_contrast(self, batch: Batch, z: Tensor) -> Tensor:
        assert batch.training_labels is not None
        fresh = pool_layers(batch, self.key_encoder.layer_outputs(batch))
        bank, rows = self.bank(torch.cat([F.normalize(keys) for keys in self.by_layer(fresh)], 1), batch.rows)
        same_class = (batch.labels[:, None] == batch.training_labels[rows]).float()
        terms = []
        for queries, keys in zip(self.by_layer(z), self.by_layer(bank), strict=True):
            shares = (F.normalize(queries) / self.config.temperature @ keys.T).float().softmax(1)
            terms.append(-(shares * same_class).sum(1).clamp(min=1e-30).log().mean())
        return torch.stack(terms).sum()

    def by_layer(self, z: Tensor) -> tuple[Tensor, ...]:
        return z.split(self.encoder.widths, dim=1)

    def after_step(self, progress: float) -> None:
        self.key_encoder.follow(self.encoder, self.config.momentum)
