from dataclasses import dataclass

from torch import Tensor

from dglssl.bases.autoencoders import AdversarialAutoencoder, variational_autoencoding
from dglssl.batch import Batch
from dglssl.nn import GaussianHead
from dglssl.options import Count, Epochs
from dglssl.registry import Paper, register


@register("arvga", family="generation", paper=Paper("Pan et al.", 2018, arxiv="1802.04407"))
class ARVGA(AdversarialAutoencoder):
    """A variational graph autoencoder whose draws must also pass, before a discriminator, for Gaussian noise.

    The adversary adds to the divergence term and does not replace it. The turns are ARGA's, so the step
    against the discriminator keeps the autoencoder's loss, which the authors' code drops there. The embedding
    is the mean.
    """

    @dataclass(frozen=True)
    class Config(AdversarialAutoencoder.Config):
        epochs: Epochs = 15
        hidden: Count = 64
        layers: Count = 1  # the paper has two

    config: Config
    presets = {
        "citeseer": {"epochs": 7},
        "pubmed": {"epochs": 40, "hidden": 32, "lr": 0.01, "weight_decay": 5e-4, "feature_scale": 2.0},
        "citeseer-links": {"epochs": 12},
    }

    def build(self) -> None:
        super().build()
        self.posterior = GaussianHead(self.encoder)

    def code(self, batch: Batch) -> Tensor:
        return self.posterior(self.encoder, batch).sample()

    def autoencode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return variational_autoencoding(self.encoder, self.posterior, batch)
