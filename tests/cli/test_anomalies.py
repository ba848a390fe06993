import numpy as np
import pandas as pd
import pytest

import dglssl

COMMAND = "anomalies edges.csv --nodes nodes.csv"
MISPLACED = ["n03", "n40"]


@pytest.fixture(autouse=True)
def misplace(nodes):
    """Two nodes get the other community's columns. `marked.csv` also says which."""
    side = (np.arange(60) >= 30) ^ nodes.id.isin(MISPLACED)
    table = nodes.assign(size=nodes["size"] / 9 + side, topic=np.where(side, "dogs", "cats"))
    table.to_csv("nodes.csv", index=False)
    table.assign(state=np.where(nodes.id.isin(MISPLACED), "fraud", "ok")).to_csv("marked.csv", index=False)


def test_the_default_ranks_misplaced_nodes_first(run, nodes):
    out = run("anomalies edges.csv --nodes marked.csv --label state -o out.csv").out
    table = pd.read_csv("out.csv")
    assert list(table) == ["id", "score", "rank"] and table.id.tolist() == nodes.id.tolist()
    ranked = table.sort_values("rank")
    assert ranked.score.is_monotonic_decreasing and ranked["rank"].iloc[0] == 1
    assert sorted(ranked.id[:2]) == MISPLACED
    for words in ("Trained anemone", "2 nodes whose state is fraud", "untrained", "degree", "features alone"):
        assert words in out


def test_labels_change_nothing_and_a_saved_model_repeats(run):
    options = "QUICK --method cola --set rounds=2"
    run(f"{COMMAND} {options} -o plain.csv")
    run(
        f"anomalies edges.csv --nodes marked.csv --label state {options} --save m.safetensors -o labelled.csv"
    )
    assert dglssl.restore("m.safetensors").task is None
    out = run("anomalies edges.csv --nodes marked.csv --label state --model m.safetensors -o again.csv").out
    assert "ROC-AUC" in out and "Trained" not in out
    for file in ("labelled.csv", "again.csv"):
        assert pd.read_csv(file).equals(pd.read_csv("plain.csv"))


def test_a_label_of_0_and_1_is_not_offered_as_a_quantity(run, nodes):
    nodes.assign(odd=nodes.id.isin(MISPLACED) * 1).to_csv("nodes.csv", index=False)
    assert "--task" not in run(f"{COMMAND} --label odd QUICK --set rounds=2 -o out.csv").out


def test_edges_alone_will_do(run):
    assert "Wrote 60 scores" in run("anomalies edges.csv QUICK --set rounds=2 -o out.parquet").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method dgi", "methods that do: aegis, anemone"),
        ("--method auto", "auto does not choose among detectors"),
        ("--label size", "has two classes"),
        ("--set round=3", "did you mean 'rounds'"),
    ],
)
def test_refusals(refused, options, message):
    assert message in refused(f"{COMMAND} {options} -o out.csv")


def test_a_saved_model_must_be_a_detector(run, refused):
    run("embed edges.csv --nodes nodes.csv QUICK --save m.safetensors -o z.csv")
    assert "dgi does not score anomalies" in refused(f"{COMMAND} --model m.safetensors -o out.csv")
