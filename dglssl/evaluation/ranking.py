"""Top-K recommendation: rank every item that a user does not have yet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from scipy.sparse import csr_array

from dglssl.data import Data, Edges, HeldOut
from dglssl.data.non_edges import node_kinds
from dglssl.data.sides import user_mask
from dglssl.evaluation.embeddings import blocks, dense
from dglssl.evaluation.links import (
    DotProduct,
    Scorer,
    check_list_length,
    checked_scores,
    scorer_name,
    type_codes,
)
from dglssl.evaluation.score import Score

SCORER_CELLS = 64  # allows for what a scorer gathers for each pair


def score_ranking(scorer: Scorer, held_out: HeldOut, k: int = 10) -> Score:
    """Recall and NDCG at `k`, averaged over the users with a test link.

    A link leads from its user to its item, and a bipartite graph's users are those of `Model.recommend`.
    All nodes of the item's type compete, except those that the user is linked to in training or validation.
    """
    check_list_length(k)
    data = held_out.train
    train, valid, test = (_from_users(data, edges) for edges in (data.edges, held_out.valid, held_out.test))

    def metrics(links: Edges, known: list[Edges]) -> np.ndarray:
        return np.hstack(list(_user_metrics(scorer, data, links, known, k)))

    recall, ndcg = metrics(test, [train, valid])
    validation = float(metrics(valid, [train])[0].mean()) if len(valid) else None
    return Score(
        f"recall@{k}",
        float(recall.mean()),
        float(recall.std() / np.sqrt(len(recall))),
        True,
        validation,
        held_out.name,
        scorer_name(scorer),
        {f"NDCG@{k}": float(ndcg.mean())},
        "test users",
    )


def _from_users(data: Data, edges: Edges) -> Edges:
    if data.kind != "bipartite":
        return edges
    ends = np.stack([edges.source, edges.target])
    users, items = np.where(user_mask(data)[edges.source], ends, ends[::-1])
    return replace(edges, source=users, target=items)


def _user_metrics(
    scorer: Scorer, data: Data, links: Edges, known: list[Edges], k: int
) -> Iterator[np.ndarray]:
    """Recall above NDCG, a column a user, for one block of users of one relation after another."""
    kinds, codes = node_kinds(data), type_codes(links)
    relations = np.stack(
        [np.zeros_like(links.source) if codes is None else codes, kinds[links.target]], axis=1
    )
    for relation in np.unique(relations, axis=0):
        code = None if codes is None else int(relation[0])
        # Shuffled, so that tied scores gain nothing from the order of the nodes.
        items = np.random.default_rng(0).permutation(np.flatnonzero(kinds == relation[1]))
        wanted = _table(data, links, code)[:, items]
        owned = [_table(data, edges, code)[:, items] for edges in known]
        users = np.flatnonzero(np.diff(wanted.indptr))
        top = min(k, len(items))
        gains = 1 / np.log2(np.arange(top) + 2)
        for part in blocks(len(users), len(items) * (1 if isinstance(scorer, DotProduct) else SCORER_CELLS)):
            block = users[part]
            scores = _grid(scorer, block, items, code)
            for table in owned:
                scores[table[block].nonzero()] = -np.inf
            scores[block[:, None] == items] = -np.inf
            relevant = wanted[block].toarray()
            hits = np.take_along_axis(relevant, torch.from_numpy(scores).topk(top).indices.numpy(), axis=1)
            counts = relevant.sum(axis=1)
            yield np.stack(
                [hits.sum(axis=1) / counts, hits @ gains / gains.cumsum()[np.minimum(counts, top) - 1]]
            )


def _table(data: Data, edges: Edges, code: int | None) -> csr_array:
    """Users x items. Among nodes of one type, an undirected link makes each end the other's item."""
    edges = edges if code is None else edges.take(np.flatnonzero(type_codes(edges) == code))
    users, items = edges.source, edges.target
    if not data.directed:
        kinds = node_kinds(data)
        alike = kinds[users] == kinds[items]
        users, items = np.concatenate([users, items[alike]]), np.concatenate([items, users[alike]])
    return csr_array((np.ones(len(users), bool), (users, items)), shape=(data.num_nodes,) * 2)


def _grid(scorer: Scorer, users: np.ndarray, items: np.ndarray, code: int | None) -> np.ndarray:
    if isinstance(scorer, DotProduct):
        return dense(scorer.z[users] @ scorer.z[items].T)
    pairs = np.stack([users.repeat(len(items)), np.tile(items, len(users))])
    types = None if code is None else np.full(pairs.shape[1], code)
    return checked_scores(scorer, pairs, types).reshape(len(users), len(items))
