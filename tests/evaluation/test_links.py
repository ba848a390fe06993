from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score, roc_auc_score

from dglssl import DglsslError
from dglssl.data import Data, Edges, split_edges
from dglssl.evaluation import embeddings, evaluate, score_links, score_ranking
from tests import graphs

Z = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)


def held_out(bipartite=False, directed=False, types=None):
    source, target = np.random.default_rng(1).integers(60, size=(2, 300))
    sides = None
    if bipartite:
        source, target, sides = source % 20, 20 + target % 40, pd.Categorical(["user"] * 20 + ["item"] * 40)
    return split_edges(
        Data.build(60, Edges(source, target, types=types), directed, node_types=sides), 0.1, 0.3
    )[1]


def dot(pairs, types=None):
    return (Z[pairs[0]] * Z[pairs[1]]).sum(axis=1)


def truth_and_scores(links, negatives):
    scores = [dot([part.source, part.target]) for part in (links, negatives)]
    return np.repeat([1, 0], [len(links), len(negatives)]), np.concatenate(scores)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_links_are_scored_by_dot_product(form):
    held = held_out()
    score, test = evaluate(form(Z), held), truth_and_scores(held.test, held.test_negatives)
    assert (score.mean, score.others["AP"]) == approx((roc_auc_score(*test), average_precision_score(*test)))
    assert score.validation == approx(roc_auc_score(*truth_and_scores(held.valid, held.valid_negatives)))


def test_a_multiplex_graphs_types_count_equally():
    held = held_out(types=pd.Categorical(["a"] * 250 + ["b"] * 50))
    parts = held.test, held.test_negatives
    each = [
        roc_auc_score(*truth_and_scores(*(part.take(part.types == name) for part in parts))) for name in "ab"
    ]
    score = score_links(lambda pairs, types: dot(pairs) * np.where(types == 1, -1, 1), held)
    assert score.mean == approx((each[0] + 1 - each[1]) / 2)


@pytest.mark.parametrize("k", [1, 5, 100])
@pytest.mark.parametrize(("bipartite", "directed"), [(True, False), (False, False), (False, True)])
def test_ranking_matches_a_plain_loop(monkeypatch, bipartite, directed, k):
    monkeypatch.setattr(embeddings, "BLOCK_CELLS", 500)
    held = held_out(bipartite, directed)

    def items_of(user, edges):
        backwards = set() if directed else set(edges.source[edges.target == user])
        return set(edges.target[edges.source == user]) | backwards

    recalls, ndcgs = [], []
    for user in range(20 if bipartite else 60):
        if wanted := items_of(user, held.test):
            owned = items_of(user, held.train.edges) | items_of(user, held.valid) | {user}
            ranked = sorted(
                set(range(20 if bipartite else 0, 60)) - owned, key=lambda item: -Z[user] @ Z[item]
            )
            gains = [1 / np.log2(rank + 2) for rank, item in enumerate(ranked[:k]) if item in wanted]
            recalls.append(len(gains) / len(wanted))
            ndcgs.append(sum(gains) / sum(1 / np.log2(rank + 2) for rank in range(min(k, len(wanted)))))
    for score in (
        *(evaluate(z, held, "ranking", k=k) for z in (Z, csr_array(Z))),
        score_ranking(dot, held, k),
    ):
        assert (score.mean, score.others[f"NDCG@{k}"]) == approx((np.mean(recalls), np.mean(ndcgs)))


def test_validation_does_not_depend_on_test_links():
    held = held_out()
    other = replace(held, test=held.test_negatives, test_negatives=held.test)
    for protocol in ("links", "ranking"):
        assert evaluate(Z, held, protocol).validation == evaluate(Z, other, protocol).validation


def test_mistakes_are_named():
    held = held_out()
    for message, call in [
        ("60 nodes", lambda: evaluate(Z[:20], held)),
        ("'links' or 'ranking'", lambda: evaluate(Z, held, "svm")),
        ("at least 1", lambda: evaluate(Z, held, "ranking", k=0)),
        ("one number each", lambda: score_links(lambda pairs, types: pairs, held)),
        ("NaN", lambda: score_links(lambda pairs, types: dot(pairs) * np.nan, held)),
    ]:
        with pytest.raises(DglsslError, match=message):
            call()


def test_ranking_takes_the_same_users_as_recommend_wherever_they_stand():
    data = graphs.bipartite()  # the same links, with the names of the sides exchanged
    data = replace(data, node_types=data.node_types.rename_categories(["item", "user"]))
    _, held = split_edges(data)
    asked = set()
    score_ranking(lambda pairs, types: asked.update(pairs[0]) or dot(pairs), held)
    assert set(data.node_types[list(asked)]) == {"user"}
