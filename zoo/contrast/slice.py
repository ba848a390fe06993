from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.augment import non_links, of_every_type, sample_links, undirected
from dglssl.batch import Batch
from dglssl.losses import jsd
from dglssl.method import Method
from dglssl.nn import NodeTable, mlp
from dglssl.nn.layers import heads_sharing
from dglssl.options import Count, Epochs, Positive
from dglssl.plan import Stage
from dglssl.registry import Paper, register
from dglssl.structure import random_walks, skip_gram_of_graph

HEADS, LAYERS_READ, WINDOW = 4, 4, 5
CONTEXTS_AT_ONCE = 2048


@register(
    "slice",
    family="contrast",
    paper=Paper("Wang et al.", 2021, arxiv="2007.11192"),
    inputs=("heterogeneous", "multiplex"),
    schemes=("frozen", "finetune"),
    inductive=False,
    uses_features=False,
    ignores=("encoder",),
)
class SLiCE(Method):
    """A transformer shifts each node's global vector to suit a context: a few nodes on a path through it.

    From skip-gram vectors it learns to name a masked node of a random walk, and then to tell links from
    other pairs, in the context of a shortest path that avoids the link itself. As in the authors' code, it
    reads no edge types. The paper's output is that link score. Our embedding is a node's mean vector over
    some walks from it, and our softmax over nodes is sampled unless `contrast_size` is None.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        epochs: Epochs = 8  # of links, about one for each node
        mask_epochs: Count = 2
        lr: Positive = 2e-3
        batch_size: Count | None = 256
        hidden: Count = 64  # the embedding joins the last four layers
        context_size: Count = 6
        contrast_size: Count | None = 1024
        walks: Count = 10  # from each node, for skip-gram and for the embedding
        walk_length: Count = 20  # for skip-gram

    config: Config
    presets = {}

    def build(self) -> None:
        config, hidden = self.config, self.config.hidden
        heads = heads_sharing(hidden, HEADS)
        self.table, self.mask = NodeTable(self.schema.nodes, hidden), nn.Parameter(torch.randn(hidden))
        self.norm = nn.LayerNorm(hidden)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(hidden, heads, 2 * hidden, config.dropout, "gelu", batch_first=True)
            for _ in range(config.layers)
        )
        self.name_node = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.LayerNorm(hidden))
        self.node_bias = nn.Parameter(torch.zeros(self.schema.nodes))
        self.project = mlp(self.width, 2 * hidden, hidden)
        self.link_bias = nn.Parameter(torch.zeros(()))

    @property
    def width(self) -> int:
        return self.config.hidden * min(self.config.layers, LAYERS_READ)

    def prepare(self, whole: Batch) -> dict[str, Any]:
        return {"links": undirected(whole.adjacency)}

    def batches(self, whole: Batch) -> Iterable[Batch]:
        return super().batches(of_every_type(whole))

    def stages(self, whole: Batch) -> Iterator[Stage]:
        config = self.config
        if config.epochs:
            links = whole.node_data["links"]
            vectors = skip_gram_of_graph(links, config.hidden, config.walks, config.walk_length, WINDOW)
            self.table.weight.detach().copy_(vectors)
            yield self.stage(name="masked nodes", epochs=config.mask_epochs)
            linking = self.objective(loss=self.link_loss, schedule="cosine")
            yield self.stage(name="links", objectives=[linking])

    def loss(self, batch: Batch) -> Tensor:
        contexts, slots = self.walk_contexts(batch, 1), batch.node_data["slots"]
        masked = F.one_hot(torch.multinomial((contexts >= 0).float(), 1).view(-1), contexts.shape[1]).bool()
        guesses = self.name_node(self.translate(batch, contexts, masked)[-1][masked])
        answers = slots[contexts[masked]]
        rivals = slots[torch.randperm(batch.num_nodes, device=batch.device)[: self.config.contrast_size]]
        right = torch.linalg.vecdot(guesses, self.table.weight[answers]) + self.node_bias[answers]
        wrong = F.linear(guesses, self.table.weight[rivals], self.node_bias[rivals])
        logits = torch.cat([right[:, None], wrong.masked_fill(answers[:, None] == rivals, -torch.inf)], dim=1)
        return F.cross_entropy(logits, torch.zeros_like(answers))

    def link_loss(self, batch: Batch) -> Tensor:
        links = batch.node_data["links"].pattern
        pairs = sample_links(batch, links, len(batch))
        logits = self.link_logits(batch, torch.cat([pairs, non_links(batch, links, pairs)], dim=1))
        return jsd(*logits.tensor_split([pairs.shape[1]]))

    def link_logits(self, batch: Batch, pairs: Tensor) -> Tensor:
        from dglssl.structure.paths import detours

        if pairs.shape[1] == 0:
            return torch.zeros(0, device=batch.device)
        links, pairs = batch.node_data["links"].pattern, pairs.sort(dim=0).values  # one path for both orders
        contexts = detours(links, pairs, self.config.context_size)
        ends = self.project(self.contextual(batch, contexts, 2))
        return torch.linalg.vecdot(*ends.unbind(1)) + self.link_bias

    def walk_contexts(self, batch: Batch, each: int) -> Tensor:
        """The nodes of `each` walks from every row, with -1 in place of a second visit."""
        starts = batch.count(torch.arange(batch.num_nodes, device=batch.device)).repeat_interleave(each)
        walks = random_walks(batch.node_data["links"], starts, self.config.context_size)
        return walks.masked_fill((walks[:, :, None] == walks[:, None]).tril(-1).any(2), -1)

    def translate(self, batch: Batch, contexts: Tensor, masked: Tensor | None = None) -> list[Tensor]:
        """Each layer's output: contexts x places x hidden."""
        h = self.norm(F.embedding(batch.node_data["slots"][contexts], self.table.weight))
        outputs = [h if masked is None else torch.where(masked[..., None], self.mask, h)]
        for layer in self.layers:
            outputs.append(layer(outputs[-1], src_key_padding_mask=contexts < 0))
        return outputs[1:]

    def contextual(self, batch: Batch, contexts: Tensor, places: int) -> Tensor:
        """The last layers side by side, for the first `places` nodes of each context."""
        parts = (self.translate(batch, part)[-LAYERS_READ:] for part in contexts.split(CONTEXTS_AT_ONCE))
        return torch.cat([torch.cat([h[:, :places] for h in layers], dim=2) for layers in parts])

    def embed(self, batch: Batch) -> Tensor:
        walks = self.config.walks
        return self.contextual(batch, self.walk_contexts(batch, walks), 1).view(len(batch), walks, -1).mean(1)

    def link_scorer(self, whole: Batch) -> Callable[[Tensor, Tensor | None], Tensor]:
        return lambda pairs, types: self.link_logits(whole, pairs)
