from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dglssl
from dglssl.report.verdict import verdict

PREDICT = "predict edges.csv --nodes nodes.csv --label topic -o p.csv QUICK"
SAVED = "predict edges.csv --nodes nodes.csv --model m.safetensors -o again.csv"
CONTROLS = ("untrained encoder", "raw features", "label propagation", "majority class")


def test_scores_first_and_then_learns_from_every_label(run, nodes):
    nodes.assign(topic=nodes["topic"].where(nodes.index % 2 == 0)).to_csv("nodes.csv", index=False)
    out = run(PREDICT).out
    data = dglssl.read_graph("edges.csv", "nodes.csv", label="topic")
    model = dglssl.load("dgi", epochs=3, hidden=16).fit(data)
    shown = {
        name: line
        for line in out.splitlines()
        for name in ("dgi", *CONTROLS)
        if line.startswith(f"  {name} ")
    }
    assert len(shown) == 5 and "all 30 labelled rows" in out
    for name, score in ({"dgi": model.score(data)} | dglssl.controls(model, data)).items():
        assert f"{score.mean:.1%}" in shown[name]

    written, expected = pd.read_csv("p.csv"), model.fit_classifier(data, all_labels=True).predict(data)
    assert written.columns.tolist() == ["id", "prediction", "confidence"]
    np.testing.assert_allclose(written["confidence"], expected["confidence"], rtol=1e-6)
    assert (written["prediction"] == nodes["topic"]).mean() > 0.9


@pytest.mark.parametrize("scheme", ["frozen", "finetune", "joint"])
def test_a_users_test_labels_shape_nothing(run, nodes, scheme):
    nodes["split"] = np.resize(["train", "valid", "test"], len(nodes))
    flipped = nodes["topic"].where(nodes["split"] != "test", nodes["topic"].to_numpy()[::-1])
    results = []
    for table in (nodes, nodes.assign(topic=flipped)):
        table.to_csv("nodes.csv", index=False)
        out = run(f"{PREDICT} --scheme {scheme}").out
        results.append((Path("p.csv").read_text(), out.partition("Held-out")[2]))
        assert "refitted" not in out and ("fine-tuning alone" in out) == (scheme != "frozen")
    assert results[0][0] == results[1][0] and results[0][1] != results[1][1]


def test_test_rows_may_be_the_unlabelled_ones(run, nodes):
    split = np.resize(["train", "test"], len(nodes))
    nodes.assign(split=split, topic=nodes["topic"].where(split == "train")).to_csv("nodes.csv", index=False)
    assert "no labelled test row" in run(PREDICT).out
    assert (pd.read_csv("p.csv")["prediction"] == nodes["topic"]).mean() > 0.9


def test_one_label_a_class_predicts_without_a_score(run, nodes):
    nodes.assign(topic=nodes["topic"].where(nodes.index % 30 == 0)).to_csv("nodes.csv", index=False)
    assert "not scored" in run(PREDICT).out
    assert set(pd.read_csv("p.csv")["prediction"]) == {"cats", "dogs"}


def test_a_method_that_trains_on_labels(run):
    assert "Trained m3s" in run(f"{PREDICT} --method m3s").out


def test_numbers_and_several_labels(run, nodes):
    out = run(PREDICT.replace("topic", "size")).out
    assert "RMSE (lower is better)" in out and "training mean" in out
    assert pd.read_csv("p.csv")["prediction"].corr(nodes["size"]) > 0.5

    nodes.assign(a=nodes.index // 30, b=nodes.index % 2).to_csv("nodes.csv", index=False)
    assert "ROC-AUC" in run(PREDICT.replace("topic", "a --label b")).out
    assert {"prediction_a", "confidence_b"} < set(pd.read_csv("p.csv"))


def test_the_task_is_stated_and_can_be_changed(run, refused, nodes):
    nodes.assign(pages=4 + nodes.index % 18, code=nodes.index // 2 * 101).to_csv("nodes.csv", index=False)
    pages, codes = (PREDICT.replace("topic", name) for name in ("pages", "code"))
    out = run(pages).out
    assert "18 classes" in out and "give --task numbers" in out
    out = run(f"{pages} --task numbers --save m.safetensors").out
    assert "a quantity" in out and "RMSE" in out and "give --task" not in out
    assert "give --task classes" in run(codes).out
    assert "30 classes" in run(f"{codes} --task classes").out
    assert "give --task" not in run(PREDICT).out

    assert "a quantity" in run(f"{SAVED} --label pages").out
    assert "Teaching" in run(f"{SAVED} --label pages --task classes").out
    assert "did you mean 'numbers'" in refused(f"{pages} --task number")
    assert "'cats' where a finite number is needed" in refused(f"{PREDICT} --task numbers")
    assert "pass --label too" in refused("embed edges.csv -o p.csv --task numbers")


def test_a_collection(run, refused):
    Path("toy").mkdir()
    starts = range(1, 61, 3)
    arcs = [(s + a, s + b) for s in starts for a, b in [(0, 1), (1, 2), (2, 0)][: 2 + s % 2]]
    np.savetxt("toy/toy_A.txt", arcs, "%d", ",")
    np.savetxt("toy/toy_graph_indicator.txt", np.arange(60) // 3 + 1, "%d")
    assert "no graph labels" in refused("predict toy -o p.csv")
    assert "takes no --nodes" in refused("embed toy --nodes nodes.csv -o p.csv")
    np.savetxt("toy/toy_graph_labels.txt", np.array(starts) % 2, "%d")
    out = run("predict toy -o p.csv QUICK").out
    assert "20 graphs" in out and "graphcl" in out and "label propagation" not in out
    assert pd.read_csv("p.csv")["prediction"].tolist() == [s % 2 for s in starts]


@pytest.mark.parametrize(
    ("own", "higher_is_better", "words"),
    [
        (0.9, True, "Self-supervision helped: its lead over high"),
        (0.81, True, "did not clearly help"),
        (0.8, True, "did not help here: high did as well"),
        (0.7, True, "did not help here: high did better"),
        (0.7, False, "did not help here: low did better"),
        (0.4, False, "Self-supervision helped: its lead over low"),
    ],
)
def test_verdict(own, higher_is_better, words):
    def score(mean):
        return dglssl.Score("metric", mean, 0.02, higher_is_better, None, "", "")

    assert words in verdict(score(own), {"low": score(0.5), "high": score(0.8)})


class TestSavedModel:
    @pytest.fixture(autouse=True)
    def saved(self, run, nodes):
        nodes.assign(topic=nodes["topic"].where(nodes.index % 3 > 0)).to_csv("nodes.csv", index=False)
        run(f"{PREDICT} --save m.safetensors")

    @pytest.mark.parametrize("option", ["", "--label TOPIC"])
    @pytest.mark.parametrize("topics", [["dogs", "cats", "eels"], ["cats"], [None], [1.5, 2.25]])
    def test_next_weeks_labels_change_no_prediction(self, run, nodes, topics, option):
        nodes.assign(TOPIC=np.resize(topics, 60)).drop(columns="topic").to_csv("nodes.csv", index=False)
        run(f"{SAVED} {option}")
        assert Path("again.csv").read_text() == Path("p.csv").read_text()

    def test_only_new_labels_are_scored(self, run, nodes):
        assert "taught on every labelled row" in run(f"{SAVED} --label topic").out
        wrong = nodes["topic"].where(nodes.index % 3 > 0, "eels")
        nodes.assign(topic=wrong).to_csv("nodes.csv", index=False)
        title, _, row = run(f"{SAVED} --label topic").out.partition("Score on ")[2].splitlines()[:3]
        assert title.startswith("20 labelled rows") and row.split()[:2] == ["dgi", "0.0%"]

    def test_another_label_gets_a_new_classifier(self, run, nodes):
        nodes.assign(pet=nodes["topic"].str[0]).to_csv("nodes.csv", index=False)
        assert "Teaching" in run(f"{SAVED} --label pet").out
        assert set(pd.read_csv("again.csv")["prediction"]) == {"c", "d"}

    def test_refusals(self, run, refused, nodes):
        assert "did you mean 'topic'" in refused(f"{SAVED} --label topics")
        assert "'epochs'" in refused(f"{SAVED} --set epochs=5")
        assert "a label is never a feature" in refused(f"{SAVED} --label size")
        nodes.drop(columns="size").to_csv("nodes.csv", index=False)
        assert "no column 'size'" in refused(SAVED)
        run("embed edges.csv -o z.csv --save m.safetensors QUICK")
        assert "holds no classifier" in refused(SAVED)


@pytest.mark.parametrize("classes", [("yes", "no"), ("01", "02"), ("=1+1", "-1"), ("True", "False")])
def test_ids_and_classes_come_back_as_typed(run, classes):
    Path("edges.csv").write_text("source,target\nalice,007\n7,NA\n")
    Path("nodes.csv").write_text("id,topic\nNA,{1}\n007,{0}\n7,{1}\nalice,{0}\n".format(*classes))
    run(PREDICT)
    written = pd.read_csv("p.csv", dtype=str, keep_default_na=False)
    assert written["id"].tolist() == ["NA", "007", "7", "alice"]
    assert set(written["prediction"]) == {name.replace("=", "'=") for name in classes}
