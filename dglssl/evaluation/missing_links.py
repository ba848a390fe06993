"""Each node's best missing links, and how many held-out links such lists find."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from dglssl.augment.chance import random_entries
from dglssl.data import Data, HeldOut
from dglssl.data.sides import user_mask
from dglssl.errors import DglsslError
from dglssl.evaluation.embeddings import blocks, fixed_draws, for_kernels
from dglssl.evaluation.links import DotProduct, Scorer, check_list_length, checked_scores, scorer_name
from dglssl.evaluation.score import Score
from dglssl.kernels import Pattern, SparseMatrix
from dglssl.memory import require_memory
from dglssl.structure.best_dots import FEW, best_dots

ALL_PAIRS_UP_TO = 2_000_000
CANDIDATES = 32  # from each of four sources, or k if that is more
BYTES_A_LINK = 200  # through to a table of ids


@dataclass(frozen=True, eq=False)
class Decoder:
    """A scorer that is not a dot product, with the embeddings that shortlist pairs for it."""

    score: Scorer
    embed: Callable[[], np.ndarray]

    def __call__(self, pairs: np.ndarray, types: np.ndarray | None) -> np.ndarray:
        return self.score(pairs, types)


def check_listable(data: Data, k: int) -> None:
    check_list_length(k)
    if data.kind in ("heterogeneous", "multiplex"):
        raise DglsslError(
            f"missing links are listed for one relation, and {data.name} is {data.kind} data; "
            "keep one relation's edges, or give score_links the pairs to score"
        )
    if data.kind not in ("graph", "bipartite", "dynamic"):
        raise DglsslError(f"missing links are listed for one graph, and {data.name} is {data.kind} data")
    wanted = data.num_nodes * min(int(k), data.num_nodes) * BYTES_A_LINK
    require_memory(wanted, f"listing {k:,} links for each node", "lower k")


def missing_links(
    scorer: DotProduct | Decoder, data: Data, k: int, sources: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sources, targets and scores: for each source its best k, in falling order, or as many as it lacks.

    A pair that an edge joins, in either direction, is not missing. In a bipartite graph the users are the
    sources and the items the targets.
    """
    linked, (starts, ends) = _linked(data), _sides(data)
    seekers, targets = (torch.tensor(nodes) for nodes in (starts if sources is None else sources, ends))
    if not (len(seekers) and len(targets)):
        raise DglsslError(f"{data.name} has nodes on one side only")
    barred = SparseMatrix.from_scipy(linked).looped.pattern
    with fixed_draws():
        if isinstance(scorer, DotProduct):
            scores, found = best_dots(for_kernels(scorer.z), seekers, targets, int(k), barred)
        else:
            scores, found = _reranked(scorer, seekers, targets, int(k), barred)
    real = scores > -torch.inf
    return seekers[:, None].expand_as(found)[real].numpy(), found[real].numpy(), scores[real].numpy()


def score_missing_links(scorer: DotProduct | Decoder, held_out: HeldOut, k: int) -> Score:
    """The share of a node's test links that its list of k holds, over a sample of the nodes with any."""
    train, test, count = held_out.train, held_out.test, held_out.train.num_nodes
    wanted = np.stack([test.source, test.target]).astype(np.int64)
    if not train.directed or train.kind == "bipartite":
        wanted = np.unique(np.hstack([wanted, wanted[::-1]]), axis=1)
    sizes, (sources, _) = np.bincount(wanted[0], minlength=count), _sides(train)
    sources = np.random.default_rng(0).permutation(sources[sizes[sources] > 0])[:FEW]
    source, target, _ = missing_links(scorer, train, k, sources)
    hits = np.isin(source * count + target, wanted[0] * count + wanted[1])
    recalls = np.bincount(source, hits, count)[sources] / sizes[sources]
    mean, error = float(recalls.mean()), float(recalls.std() / np.sqrt(len(recalls)))
    return Score(f"recall@{k}", mean, error, True, None, held_out.name, scorer_name(scorer), {}, "test nodes")


def link_controls(data: Data) -> dict[str, DotProduct]:
    """Scorers that learn nothing. A user and an item never have a neighbour in common."""
    linked = _linked(data)
    controls = {} if data.kind == "bipartite" else {"common neighbours": DotProduct(linked)}
    return controls | {"popularity": DotProduct(linked.sum(axis=1)[:, None])}


def _linked(data: Data) -> csr_array:
    """A one for each pair of different nodes that an edge joins, both ways."""
    between = data.edges.source != data.edges.target
    ends = data.edges.source[between], data.edges.target[between]
    arcs = csr_array((np.ones(len(ends[0]), bool), ends), (data.num_nodes,) * 2)
    return (arcs + arcs.T).astype(np.float32)


def _sides(data: Data) -> tuple[np.ndarray, np.ndarray]:
    if data.kind != "bipartite":
        return np.arange(data.num_nodes), np.arange(data.num_nodes)
    users = user_mask(data)
    return np.flatnonzero(users), np.flatnonzero(~users)


def _reranked(
    scorer: Decoder, sources: Tensor, targets: Tensor, k: int, barred: Pattern
) -> tuple[Tensor, Tensor]:
    """Of all targets if they are few, and else of those nearby in the embedding or the graph, or popular."""
    size, shared, nearest = max(CANDIDATES, k), targets, None
    if len(sources) * len(targets) > ALL_PAIRS_UP_TO and len(targets) > 4 * size:
        shared = targets[barred.counts[targets].topk(size).indices]
        nearest = best_dots(torch.from_numpy(scorer.embed()), sources, targets, size, barred)[1]
    is_target = torch.zeros(barred.shape[1], dtype=torch.bool).index_fill_(0, targets, True)
    best = []
    for part in blocks(len(sources), 16 * (len(targets) if nearest is None else size)):
        seekers = sources[part]
        pool = shared.expand(len(seekers), -1)
        if nearest is not None:
            pool = torch.cat([pool, nearest[part], _walked(barred, seekers, size)], dim=1).sort().values
        owners = seekers[:, None].expand_as(pool)
        usable = is_target[pool] & ~barred.contains(
            Pattern(owners.flatten(), pool.flatten(), barred.shape)
        ).view(pool.shape)
        usable[:, 1:] &= pool[:, 1:] != pool[:, :-1]
        scores = torch.full(pool.shape, -torch.inf)
        if usable.any():
            pairs = torch.stack([owners[usable], pool[usable]]).numpy()
            scores[usable] = torch.from_numpy(checked_scores(scorer, pairs, None)).float()
        values, places = scores.topk(min(k, pool.shape[1]))
        best.append((values, pool.gather(1, places)))
    scores, found = map(torch.cat, zip(*best, strict=True))
    return scores, found


def _walked(looped: Pattern, starts: Tensor, walks: int) -> Tensor:
    """Where random walks stand after two steps and after three."""
    second = random_entries(looped, random_entries(looped, starts[:, None].expand(-1, walks)))
    return torch.cat([second, random_entries(looped, second)], dim=1)
