from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import dglssl


def pairs(table):
    return set(map(frozenset, table.iloc[:, :2].to_numpy()))


@pytest.mark.parametrize(
    ("options", "method"), [("", "sgl"), ("--nodes nodes.csv", "gae"), ("--directed", "sgl")]
)
def test_it_scores_and_then_lists_new_links(run, options, method):
    out = run(f"links edges.csv {options} -k 3 -o links.csv").out
    assert (
        f"Trained {method}" in out and "ROC-AUC" in out and "recall@3" in out and "common neighbours" in out
    )
    table = pd.read_csv("links.csv")
    assert list(table) == ["source", "target", "score", "rank"] and len(table) == 180
    assert not pairs(table) & pairs(pd.read_csv("edges.csv")) and (table.source != table.target).all()
    assert ((table.source < "n30") == (table.target < "n30")).mean() > 0.9


def test_a_table_of_names_is_no_features(run, nodes):
    nodes[["id"]].assign(name="Dr " + nodes.id).to_csv("nodes.csv", index=False)
    assert "Trained sgl" in run("links edges.csv --nodes nodes.csv QUICK -o links.csv").out


def test_it_says_when_common_neighbours_do_better(run):
    nx.to_pandas_edgelist(nx.caveman_graph(10, 8)).to_csv("caves.csv", index=False)
    assert (
        "common neighbours did better"
        in run("links caves.csv --set epochs=0 --set hidden=2 -o links.csv").out
    )


def test_the_saved_model_saw_every_edge_and_lists_the_same(run):
    run("links edges.csv QUICK --method gae --save model.safetensors -o first.csv")
    assert "ROC-AUC" not in run("links edges.csv --model model.safetensors -o second.csv").out
    assert Path("first.csv").read_text() == Path("second.csv").read_text()
    data = dglssl.read_graph("edges.csv")
    expected = dglssl.load("gae", epochs=3, hidden=16).fit(data).score_links(data)
    assert pd.read_csv("first.csv").target.tolist() == expected.target.tolist()


def test_a_bipartite_table_gets_recommendations(run):
    plays = pd.DataFrame([(user, (user + step) % 12) for user in range(20) for step in range(4)])
    plays.to_csv("plays.csv", header=["user", "song"], index=False)
    out = run("links plays.csv --bipartite QUICK -k 2 --save model.safetensors -o new.csv").out
    assert "popularity" in out and "common neighbours" not in out
    expected = dglssl.restore("model.safetensors").recommend(
        dglssl.read_graph("plays.csv", bipartite=True), 2
    )
    pd.testing.assert_frame_equal(pd.read_csv("new.csv", dtype=dict(expected.dtypes)), expected)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "npz"])
def test_a_complete_graph_lacks_no_link(run, suffix):
    Path("triangle.csv").write_text("source,target\na,b\nb,c\nc,a\n")
    out = run(f"links triangle.csv QUICK -o links.{suffix}").out
    assert "not scored" in out and "Wrote 0 missing links" in out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-k 0", "-k must be"),
        ("--method auto", "compare"),
        ("--nodes nodes.csv --node-type colour", "one relation"),
    ],
)
def test_what_it_cannot_do_is_refused(refused, options, cause):
    assert cause in refused(f"links edges.csv {options} -o links.csv")
