from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from dglssl.batch import Batch
from dglssl.kernels import SparseMatrix, take_rows
from dglssl.method import Method
from dglssl.nn import FeatureDecoder, decoder_blocks
from dglssl.options import Count, Epochs, Positive, Rate
from dglssl.plan import Stage
from dglssl.registry import Paper, register


@register("gala", family="generation", paper=Paper("Park et al.", 2019, arxiv="1908.02441"))
class GALA(Method):
    """A symmetric autoencoder of the features: the encoder smooths along the edges, and the decoder sharpens.

    `subspace_epochs` adds the paper's second phase, which it uses for images. Our choices are the widths,
    linear outputs for both halves, so that signed features can be rebuilt, and embeddings of unit length.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        epochs: Epochs = 60
        dropout: Rate = 0.5
        feature_scale: Positive = 3.0
        hidden: Count = 64
        inner_hidden: Count = 128  # of every layer but the last
        subspace_epochs: Epochs = 0
        subspace_fit: Positive = 1.0  # the paper's lambda
        subspace_ridge: Positive = 1.0  # the paper's mu

    config: Config
    extra_hops = 2  # on sampled batches, a deeper decoder sees its outermost codes with fewer neighbours
    presets = {
        "cora-clusters": {"dropout": 0.6, "hidden": 256, "inner_hidden": 512, "epochs": 30},
        "citeseer-clusters": {
            "dropout": 0.8,
            "hidden": 256,
            "epochs": 250,
            "lr": 0.003,
            "weight_decay": 1e-4,
            "feature_scale": 2.0,
        },
    }

    def build(self) -> None:
        config = self.config
        widths = [config.inner_hidden] * (config.layers - 1) + [config.hidden]
        self.encoder = self.make_encoder(widths, linear_output=True, bias=False)
        self.decoder = FeatureDecoder([*reversed(self.encoder.widths), self.schema.features])

    def embed(self, batch: Batch) -> Tensor:
        return F.normalize(self.encoder(batch))

    def loss(self, batch: Batch, subspaces: bool = False) -> Tensor:
        blocks, around = decoder_blocks(batch, sharpening(batch), len(self.encoder.widths))
        z = self.encoder(around)
        error = self.decoder(blocks, z, take_rows(batch.features, batch.counted)) / 2
        return error + self.subspace_cost(z[: len(batch)]) / len(batch) if subspaces else error

    def subspace_cost(self, z: Tensor) -> Tensor:
        """The least cost of writing each code as a ridge-penalised combination of all the codes."""
        fit, ridge = self.config.subspace_fit, self.config.subspace_ridge
        gram = z.double().T @ z.double()
        shifted = fit * gram + ridge * torch.eye(len(gram), device=z.device)
        return ridge * fit / 2 * torch.linalg.solve(shifted, gram).trace().float()

    def stages(self, whole: Batch) -> Iterable[Stage]:
        yield self.stage()
        if self.config.epochs and self.config.subspace_epochs:
            objective = self.objective(loss=self.second_phase)
            yield self.stage(name="subspaces", epochs=self.config.subspace_epochs, objectives=[objective])

    def second_phase(self, batch: Batch) -> Tensor:
        loss = self.loss(batch, subspaces=True)
        if batch.training_labels is None:
            return loss
        return self.supervised_loss(batch) + self.config.pretext_weight * loss


def sharpening(batch: Batch) -> SparseMatrix:
    """(2I + D)^-1/2 (2I - A) (2I + D)^-1/2."""
    looped = batch.adjacency.looped
    pattern, sent = looped.pattern, batch.adjacency.sent if batch.degrees is None else batch.degrees
    signed = SparseMatrix(pattern, torch.where(pattern.rows == pattern.cols, 2.0, -looped.weights))
    return signed.scaled((looped.sums(by_row=True) + 1).rsqrt(), (sent + 2).rsqrt())
