from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch

import dglssl
from dglssl import DglsslError
from tests import graphs
from tests.zoo.contract import every, small, whole_batch

PAIRS = [("n3", "n0"), ("n1", "n47"), ("n5", "n5")]


@pytest.fixture(scope="module")
def data():
    return graphs.graph()


@pytest.fixture(scope="module")
def model(data):
    return small("gae").fit(data)


@pytest.fixture(scope="module")
def plays():
    """Both sides count from 0."""
    edges = graphs.bipartite().edges
    table = pd.DataFrame({"listener": edges.source, "song": edges.target - 30})
    return table[table.listener < 30]


@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        np.array,
        pd.DataFrame,
        lambda pairs: pd.DataFrame(pairs, columns=["Source", "target"]).assign(note=1).iloc[:, ::-1],
    ],
)
def test_pairs_come_in_any_form(model, data, form):
    z = model.embed(data)
    expected = [z[3] @ z[0], z[1] @ z[47], z[5] @ z[5]]
    np.testing.assert_allclose(model.score_links(data, form(PAIRS)), expected, rtol=1e-5)


def test_numbers_match_ids_that_were_read_as_text(data):
    data = replace(data, node_ids=pd.Index(["007", *map(str, range(1, 48))]))
    model = small("gae").fit(data)
    by_number, by_text, other = model.score_links(data, [(7, 9), ("7", "9"), ("007", 9)])
    assert by_number == by_text != other
    assert model.score_links(data, torch.tensor([[7, 9]])) == by_text
    assert model.score_links(data, []).shape == (0,)


def test_the_methods_own_scorer_is_used(data):
    model = small("maskgae").fit(data)
    table = model.score_links(data, k=2)
    ends = torch.tensor(np.stack([data.ids.get_indexer(table[end]) for end in ("source", "target")]))
    whole = whole_batch(model, data)
    expected = model.method.link_scorer(whole)(ends.to(whole.device), None).detach().cpu()
    np.testing.assert_allclose(table.score, expected, atol=1e-5)
    np.testing.assert_allclose(model.score_links(data, table), expected, atol=1e-5)
    assert table.source.tolist() == data.ids.repeat(2).tolist() and table["rank"].tolist() == [1, 2] * 48


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": [("n1", "ghost"), ("n2", "ghost")]}, "has no node with the id 'ghost'$"),
        ({"pairs": [("n1", None)]}, "has no node with the id"),
        ({"pairs": ("n1", "n2")}, "a row .* for each pair"),
        ({"pairs": np.array(PAIRS).T}, "a row .* for each pair"),
        ({"pairs": 10}, "a row .* for each pair"),
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
    ],
)
def test_bad_arguments_are_named(model, data, arguments, message):
    with pytest.raises(DglsslError, match=message):
        model.score_links(data, **arguments)


def test_typed_edges_are_scored_by_type_but_not_listed():
    data = graphs.multiplex()
    model = small("gpt-gnn", epochs=0).fit(data)
    buys, views = model.score_links(data, [("n0", "n1", "buys"), ("n0", "n1", "views")])
    assert buys != views
    for pairs, message in [
        ([("n0", "n1")], "edge type"),
        ([("n0", "n1", "buy")], "'buys'"),
        (None, "one relation"),
    ]:
        with pytest.raises(DglsslError, match=message):
            model.score_links(data, pairs)


@pytest.mark.parametrize("name", ["heco", "hdgi", "conch"])
def test_a_method_for_one_node_type_scores_no_links(name):
    data = graphs.heterogeneous()
    with pytest.raises(DglsslError, match="embeds paper nodes only"):
        small(name, epochs=0).fit(data).score_links(data, [("paper:0", "author:0")])


@every(lambda case: case.kind == "bipartite")
def test_any_method_recommends_new_items(case):
    data, table = case.data, case.brief.recommend(case.data, k=3)
    assert table.user.tolist() == data.ids[:30].repeat(3).tolist() and table.item.isin(data.ids[30:]).all()
    assert not data.adjacency()[data.ids.get_indexer(table.user), data.ids.get_indexer(table.item)].any()


def test_sides_that_share_ids_keep_them(plays):
    data = dglssl.read_graph(plays, bipartite=True)
    model = small("sgl").fit(data)
    table = model.recommend(data, k=100)
    lacking = {(str(a), str(b)) for a in plays.listener for b in plays.song}
    lacking -= set(plays.astype(str).itertuples(index=False, name=None))
    assert set(zip(table.user, table.item, strict=True)) == lacking
    np.testing.assert_allclose(model.score_links(data, table), table.score, atol=1e-6)
    by_name = model.score_links(data, pd.DataFrame({"song": [2], "listener": [1]}))
    assert by_name == model.score_links(data, [("listener:1", "song:2")]) != model.score_links(data, [(2, 1)])
    with pytest.raises(DglsslError, match=r"wrong side: each pair is \(listener, song\)"):
        model.score_links(data, [("song:2", "listener:1")])


def test_the_users_are_found_by_name_wherever_they_stand(plays):
    data = dglssl.read_graph(plays.set_axis(["user", "a"], axis=1), source="a", target="user", bipartite=True)
    assert small("sgl").fit(data).recommend(data, k=1).user.nunique() == 30


def test_recommend_needs_two_sides(model, data):
    with pytest.raises(DglsslError, match="bipartite=True"):
        model.recommend(data)


def test_ids_may_be_tuples():
    data = dglssl.as_data(nx.grid_2d_graph(4, 4))
    model = small("gae", epochs=0).fit(data)
    z = model.embed(data)
    np.testing.assert_allclose(model.score_links(data, [((0, 0), (1, 1))]), [z[0] @ z[5]], rtol=1e-5)


def test_the_only_edge_type_need_not_be_named(plays):
    data = dglssl.read_graph(plays.assign(kind="plays"), edge_type="kind")
    model = small("gae", epochs=0).fit(data)
    table = model.score_links(data, k=1)
    np.testing.assert_allclose(model.score_links(data, table), table.score, atol=1e-5)
    assert model.score_links(data, [(1, 2)]) == model.score_links(data, [(1, 2, "plays")])
