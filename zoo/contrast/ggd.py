from dataclasses import dataclass, replace

from pydantic import NonNegativeInt
from torch import Tensor, nn

from dglssl.augment import drop_edges, mask_columns
from dglssl.batch import Batch
from dglssl.losses import jsd
from dglssl.method import Method
from dglssl.nn import GCNLayer
from dglssl.options import Count, Positive, Rate
from dglssl.registry import Paper, register


@register("ggd", family="contrast", paper=Paper("Zheng et al.", 2022, arxiv="2206.01535"))
class GGD(Method):
    """Graph Group Discrimination: one number a node should tell real nodes from those with shuffled features.

    It is DGI without the summary. The embedding adds the encoder's output, propagated `hops` times, to that
    output, which assumes that linked nodes are alike. A sampled neighbourhood does not reach so far, so when
    labels train on one, a node's own output stands in for the propagated one. The paper also drops edges; the
    authors' code for the citation graphs does not, nor do the defaults. That code ends on the weights of the
    lowest loss, as `patience` does.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        hidden: Count = 512
        layers: Count = 1
        feature_scale: Positive = 0.25
        mask_features: Rate = 0.2
        drop_edges: Rate = 0.0
        hops: NonNegativeInt = 5

    config: Config
    presets = {
        "pubmed": {"epochs": 200, "lr": 0.003, "hops": 10},
    }

    def build(self) -> None:
        self.encoder = self.make_encoder(activation="prelu")
        self.project = nn.Linear(self.width, self.width)

    def loss(self, batch: Batch) -> Tensor:
        config = self.config
        view = drop_edges(batch, config.drop_edges) if config.drop_edges else batch
        groups = self.encoder.real_and_shuffled(mask_columns(view, config.mask_features))
        # A logit is the sum of the projector's outputs, so its weights can be summed first.
        weight, bias = self.project.weight.sum(0), self.project.bias.sum()
        real, shuffled = (h @ weight + bias for h in groups)
        return jsd(real, shuffled) / 2

    def embed(self, batch: Batch) -> Tensor:
        if batch.degrees is not None:
            return 2 * self.encoder(batch)
        local = spread = self.encoder(replace(batch, counted=None))
        for _ in range(self.config.hops):
            spread = GCNLayer.operator(batch) @ spread
        return batch.count(local + spread)
