from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.batch import Batch
from dglssl.errors import DglsslError
from dglssl.kernels import dense
from dglssl.method import Method
from dglssl.nn import GCNLayer, glorot
from dglssl.options import Count, Epochs, Positive, Rate
from dglssl.plan import Stage
from dglssl.registry import Paper, register

MOST_FEATURES = 10_000  # a layer takes their square in memory, and their cube in time
ROWS_AT_ONCE = 4096


@register(
    "mgae",
    family="generation",
    paper=Paper("Wang et al.", 2017),
    schemes=("frozen", "finetune"),
    ignores=("lr", "weight_decay", "patience", "batch_size", "encoder", "dropout", "precision"),
)
class MGAE(Method):
    """Linear graph convolutions that each undo random zeroing of their input, solved in closed form.

    The paper then clusters spectrally on |Z Z^T|. The embedding here is what that step hands to k-means, at
    a linear cost: the unit-length rows of Z's top `hidden` singular vectors. The paper takes one for each
    cluster. Any `epochs` above 0 solves once; 0 puts random layers before the same spectral step.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        epochs: Epochs = 1
        hidden: Count = 32  # or the number of features, if that is less
        layers: Count = 3
        noise: Rate = 0.4  # the chance that an entry is zeroed
        ridge: Positive = 4e-4  # a node; the paper has 1e-5 in all, which does worse than random layers

    config: Config
    presets = {"cora": {"hidden": 16, "layers": 6, "noise": 0.1}, "citeseer": {"hidden": 6, "ridge": 1e-3}}

    def build(self) -> None:
        if (features := self.schema.features) > MOST_FEATURES:
            raise DglsslError(
                f"mgae takes up to {MOST_FEATURES:,} feature columns, not {features:,}; try gae"
            )
        # All is linear, so the wide layers and the spectral step fold into one narrow map.
        self.weight = nn.Parameter(torch.zeros(features, self.width))
        self.biases = nn.Parameter(torch.zeros(self.config.layers, self.width))

    @property
    def width(self) -> int:
        return min(self.config.hidden, self.schema.features)

    def embed(self, batch: Batch) -> Tensor:
        operator, z = GCNLayer.operator(batch), batch.features @ self.weight
        for bias in self.biases:
            z = operator @ (z + bias)
        return F.normalize(batch.count(z))

    @torch.no_grad()
    def stages(self, whole: Batch) -> list[Stage]:
        operator, z, layers = GCNLayer.operator(whole), dense(whole.features), []
        for _ in range(self.config.layers):
            mixed = operator @ F.pad(z, (0, 1), value=1.0)
            layers.append(self.denoiser(mixed, z) if self.config.epochs else self.random_layer().to(z))
            z = mixed @ layers[-1]

        folded = self.spectral_map(z)
        for layer, bias in zip(reversed(layers), reversed(self.biases.unbind()), strict=True):
            folded = layer @ folded
            bias.copy_(folded[-1])
            folded = folded[:-1]
        self.weight.copy_(folded)
        return []

    def denoiser(self, mixed: Tensor, clean: Tensor) -> Tensor:
        """Ridge regression of `clean` on `mixed`, in expectation over the noise. The last row is the bias."""
        gram, cross = _inner_products(mixed, mixed), _inner_products(mixed, clean)
        kept = torch.full_like(gram[0], 1 - self.config.noise)
        kept[-1] = 1
        expected = gram * kept.outer(kept)
        expected.diagonal().copy_(gram.diagonal() * kept)
        expected.diagonal()[:-1] += self.config.ridge * len(clean)
        return torch.linalg.solve(expected, cross * kept[:, None]).float()

    def random_layer(self) -> Tensor:
        return F.pad(glorot(self.schema.features, self.schema.features), (0, 0, 0, 1))

    def spectral_map(self, z: Tensor) -> Tensor:
        """Takes the rows of `z` to those of its top singular vectors, found by a randomised SVD."""
        _, values, axes = torch.svd_lowrank(z, min(2 * self.width + 8, *z.shape), niter=4)
        scaled = axes * torch.where(values > 1e-5 * values[0], 1 / values, 0)
        return F.pad(scaled, (0, self.width))[:, : self.width]


def _inner_products(left: Tensor, right: Tensor) -> Tensor:
    """left^T right in float64, without a float64 copy of either."""
    total = left.new_zeros(left.shape[1], right.shape[1], dtype=torch.float64)
    for lefts, rights in zip(left.split(ROWS_AT_ONCE), right.split(ROWS_AT_ONCE), strict=True):
        total.addmm_(lefts.double().T, rights.double())
    return total
