"""Embeddings that are distributions, as in a variational autoencoder."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from dglssl.batch import Batch
from dglssl.nn.encoders import LAYERS, Encoder, Stack
from dglssl.nn.summing_gat import SummingGATLayer

LOG_DEVIATION_LIMIT = 10.0  # either way, so that a variance and its reciprocal stay finite
TWINNED = (*LAYERS.values(), SummingGATLayer)  # the layers that their sizes alone can make again


class Gaussian(NamedTuple):
    """A diagonal normal distribution for each row."""

    mean: Tensor
    log_deviation: Tensor

    @classmethod
    def bounded(cls, mean: Tensor, log_deviation: Tensor) -> "Gaussian":
        return cls(mean.float(), log_deviation.float().clamp(-LOG_DEVIATION_LIMIT, LOG_DEVIATION_LIMIT))

    def sample(self) -> Tensor:
        return torch.addcmul(self.mean, self.log_deviation.exp(), torch.randn_like(self.mean))

    def log_density(self, z: Tensor) -> Tensor:
        standardised = (z - self.mean) * (-self.log_deviation).exp()
        squares = standardised.square().sum(-1) + z.shape[-1] * math.log(math.tau)
        return -squares / 2 - self.log_deviation.sum(-1)

    def divergence(self) -> Tensor:
        """Each row's Kullback-Leibler divergence from the standard normal."""
        log_variance = 2 * self.log_deviation
        return (self.mean.square() + log_variance.exp() - log_variance - 1).sum(-1) / 2


class GaussianHead(nn.Module):
    """Gives an encoder's output, as the mean, a deviation.

    It comes from a twin of the encoder's last layer or, where that has none, from a linear map of the mean.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.spread: nn.Module
        if isinstance(encoder, Stack) and type(encoder.layers[-1]) in TWINNED:
            self.spread = encoder.twin_layer()
        else:
            self.spread = nn.Linear(encoder.width, encoder.width)

    def forward(self, encoder: Encoder, batch: Batch) -> Gaussian:
        if isinstance(encoder, Stack) and not isinstance(self.spread, nn.Linear):
            return Gaussian.bounded(*encoder.forked(batch, self.spread))
        mean = encoder(batch)
        return Gaussian.bounded(mean, self.spread(mean))
