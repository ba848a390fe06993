from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from dglssl.augment import breadth_first_subgraphs
from dglssl.batch import Batch
from dglssl.kernels import Pattern, SparseMatrix, segment_rank, segment_softmax
from dglssl.losses import jsd, task_loss
from dglssl.method import Method
from dglssl.nn import GATLayer, glorot, mlp
from dglssl.options import Count, Epochs, Positive, Rate, Weight
from dglssl.registry import Paper, register

HEADS, HEAD_WIDTH = 6, 16
WARM_UP = 0.1  # of the epochs, in which the share of subgraphs kept stays as it is
EXPLORATION, DISCOUNT, AGENT_LR = 0.1, 0.9, 0.1


@register(
    "sugar", family="contrast", paper=Paper("Sun et al.", 2021, arxiv="2101.08170"), inputs=("collection",)
)
class SUGAR(Method):
    """A graph is the sum of its most telling subgraphs, each of which should be recognised as part of it.

    It follows the paper, where the code differs: subgraphs grow around the nodes of highest degree, their
    rank passes a gradient, those that overlap attend to each other, and negatives are drawn without labels.
    Ties go to the earlier node. In joint training, the paper's scheme, Q-learning tunes the share of
    subgraphs kept from the training accuracy. The embedding has 96 columns, and Adam replaces SGD. The
    authors' L2 penalty of 0.01 is left out, and their subgraphs have 10 or 15 nodes on larger graphs.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        hidden: Count = 32
        epochs: Epochs = 30
        lr: Positive = 0.01
        batch_size: Count | None = 64
        pretext_weight: Weight = 0.8
        subgraphs: Count = 12  # of each graph, at most
        subgraph_size: Count = 5
        kept_share: Rate = 0.8  # at the start
        least_overlap: Count = 1  # nodes that two subgraphs must share to be linked

    config: Config
    presets = {
        "mutag": {"epochs": 15, "feature_scale": 3.0},
        "proteins": {"epochs": 10, "subgraphs": 48},
        "imdb-binary": {"epochs": 8},
        "nci1": {"epochs": 10},
    }

    def build(self) -> None:
        self.encoder = self.make_encoder()
        hidden = self.encoder.width
        self.weigh_nodes = mlp(hidden, hidden, 1, activation="tanh")
        self.ranking = nn.Parameter(torch.randn(hidden) / hidden**0.5)
        self.attend = GATLayer(hidden, self.width, heads=HEADS)
        self.summary_weight = glorot(self.width, self.width)
        self.agent = ShareAgent(2 * self.config.subgraphs, self.config.kept_share)

    @property
    def width(self) -> int:
        return HEADS * HEAD_WIDTH

    def sketch(self, batch: Batch) -> tuple[Tensor, Pattern]:
        """A vector for each subgraph that is kept, and a row per graph that lists its own."""
        config, graph_of = self.config, batch.membership.rows
        by_degree = segment_rank(batch.membership, -batch.adjacency.pattern.counts)
        roots = (by_degree < config.subgraphs).nonzero().view(-1)
        parts = breadth_first_subgraphs(replace(batch, counted=roots), config.subgraph_size)
        h = self.encoder(parts)
        attention = segment_softmax(parts.membership, self.weigh_nodes(h).view(-1).float())
        z = SparseMatrix(parts.membership, attention) @ h

        scores, offered = z @ self.ranking / self.ranking.norm(), _listed(graph_of[roots], len(batch))
        quota = self.agent.quota(offered.counts).index_select(0, offered.rows)
        # Equal subgraphs are common, and rounding noise, which depends on the batch, must not order them.
        ranks = segment_rank(offered, -scores.detach().float().round(decimals=3))
        kept = (ranks < quota).nonzero().view(-1)
        gated = (z * scores.sigmoid()[:, None]).index_select(0, kept)
        return self.attend(self.overlaps(parts, kept), gated), _listed(offered.rows[kept], len(batch))

    def overlaps(self, parts: Batch, kept: Tensor) -> SparseMatrix:
        """Links each kept subgraph to itself and to those with which it shares enough nodes."""
        members, _ = parts.membership.take_rows(kept)
        nodes, columns = parts.nodes[members.cols].unique(return_inverse=True)
        incidence = SparseMatrix(Pattern(members.rows, columns, (len(kept), len(nodes)))).to_scipy()
        linked = SparseMatrix.from_scipy(incidence @ incidence.T >= self.config.least_overlap)
        return SparseMatrix(linked.pattern).to(parts.device).looped

    def embed(self, batch: Batch) -> Tensor:
        z, owners = self.sketch(batch)
        return SparseMatrix(owners) @ z

    def graphs_and_loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each subgraph is scored with its own graph and with one other."""
        z, owners = self.sketch(batch)
        graphs, count = SparseMatrix(owners) @ z, len(batch)
        others = (owners.rows + 1 + torch.randint_like(owners.rows, max(count - 1, 1))) % count
        keys = graphs @ self.summary_weight
        own, other = (torch.linalg.vecdot(z, keys.index_select(0, rows)) for rows in (owners.rows, others))
        return graphs, jsd(own, other) / 2

    def loss(self, batch: Batch) -> Tensor:
        return self.graphs_and_loss(batch)[1]

    def joint_loss(self, batch: Batch) -> Tensor:
        graphs, pretext = self.graphs_and_loss(batch)
        outputs, labels = self.head(graphs), batch.labels
        supervised = task_loss(self.task, outputs, labels)
        if self.task.kind == "classes":
            self.agent.observe(outputs.argmax(1) == labels)
        else:
            self.agent.observe(-supervised.detach() * len(batch))
        return supervised + self.config.pretext_weight * pretext

    def before_epoch(self, whole: Batch, progress: float) -> None:
        if whole.training_labels is not None:
            self.agent.close_epoch(act=progress > WARM_UP)


class ShareAgent(nn.Module):
    """Q-learning of the share kept, in steps of 1 / `levels`, rewarded by the sign of the score's change."""

    level: Tensor
    move: Tensor  # the last one: the level that it left, or 0 if none yet, and 0 for down or 1 for up
    scores: Tensor  # of the last epoch, and of this one so far
    values: Tensor

    def __init__(self, levels: int, share: float) -> None:
        super().__init__()
        self.levels = levels
        self.register_buffer("level", torch.tensor(max(round(share * levels), 1)))
        self.register_buffer("move", torch.zeros(2, dtype=torch.int64))
        self.register_buffer("scores", torch.zeros(2))
        self.register_buffer("values", torch.zeros(levels + 1, 2))

    def quota(self, counts: Tensor) -> Tensor:
        return (counts * self.level + self.levels - 1) // self.levels

    def observe(self, gains: Tensor) -> None:
        self.scores[1] += gains.sum()

    def close_epoch(self, act: bool) -> None:
        (left, direction), level = self.move.tolist(), int(self.level)
        if left:
            reward = (self.scores[1] - self.scores[0]).sign()
            self.values[left, direction].lerp_(reward + DISCOUNT * self.values[level].max(), AGENT_LR)
        self.scores[0], self.scores[1] = self.scores[1], 0
        if act:
            down, up = self.values[level].tolist()
            explore = down == up or torch.rand(()) < EXPLORATION
            direction = int(torch.randint(2, ())) if explore else int(up > down)
            self.move[0], self.move[1] = level, direction
            self.level.add_(2 * direction - 1).clamp_(1, self.levels)


def _listed(graph_of: Tensor, graphs: int) -> Pattern:
    return Pattern(graph_of, torch.arange(len(graph_of), device=graph_of.device), (graphs, len(graph_of)))
