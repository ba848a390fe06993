from pathlib import Path

import pandas as pd
import pytest

import dglssl
from dglssl.api.journal import Journal
from dglssl.cli import main
from dglssl.cli.request import CompareRequest
from tests import graphs

SMALL = ["--seeds", "1", "--set", "epochs=2", "--set", "hidden=8"]
FILES = ["edges.csv", "--nodes", "nodes.csv", "--label", "colour"]
OWN = """
from __future__ import annotations
from dataclasses import dataclass
import dglssl
from dglssl.options import Weight

@dglssl.register("=mine")
class Mine(dglssl.Method):
    @dataclass(frozen=True)
    class Config(dglssl.Method.Config):
        pull: Weight = 1.0

    def loss(self, batch):
        return self.encoder(batch).square().mean()
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    data = graphs.graph(90)
    pd.DataFrame({"source": data.edges.source, "target": data.edges.target}).to_csv("edges.csv", index=False)
    nodes = (
        pd.DataFrame(data.features)
        .add_prefix("x")
        .assign(colour=[graphs.CLASSES[c] for c in data.labels.values])
    )
    nodes.to_csv("nodes.csv", index_label="id")


def test_it_compares_your_own_method_on_your_files(tmp_path, capsys, own_methods):
    (tmp_path / "mine.py").write_text(OWN)
    line = [
        "compare",
        *FILES,
        *SMALL,
        "--code",
        "mine.py",
        "--method",
        "=mine,gae",
        "--method",
        "heco",
        "-o",
        "t.csv",
    ]
    assert main(line) == 0
    table, out = pd.read_csv("t.csv", index_col=0), capsys.readouterr().out
    expected = dglssl.compare(
        dglssl.read_graph("edges.csv", nodes="nodes.csv", label="colour"),
        ["gae"],
        seeds=1,
        epochs=2,
        hidden=8,
    )
    assert table.loc["gae", "mean"] == pytest.approx(expected.loc["gae", "mean"]) and "'=mine" in table.index
    assert "heco failed" in out and "raw features (control)" in out and "Self-supervision" in out


def test_an_edited_method_does_not_resume(tmp_path, monkeypatch, capsys, own_methods):
    line = ["compare", *FILES, *SMALL, "--code", "mine.py", "--method", "=mine", "--protocol", "clustering"]
    monkeypatch.setattr(Journal, "close", lambda journal: None)  # as after an interruption
    for code in (OWN, OWN.replace(".mean()", ".mean() + 1 // 0")):
        (tmp_path / "mine.py").write_text(code)
        assert main(line) == 0
    assert capsys.readouterr().out.count("=mine failed: ZeroDivisionError") == 1


def test_it_takes_a_benchmarks_name(capsys):
    assert main(["compare", "digits", "--method", "dgi", *SMALL, "--protocol", "links"]) == 0
    assert "AUC" in capsys.readouterr().out


def test_predict_chooses_by_default_and_the_saved_choice_predicts_alike(capsys):
    assert main(["predict", *FILES, "-o", "first.csv", "--save", "m.safetensors"]) == 0
    assert "Chose " in capsys.readouterr().out
    assert main(["predict", *FILES[:3], "--model", "m.safetensors", "-o", "second.csv"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("first.csv"), pd.read_csv("second.csv"))


def test_a_saved_model_says_whether_its_labels_apply(capsys, monkeypatch):
    monkeypatch.setattr("dglssl.model.smoothing.clearly_less", lambda *_: True)
    data = dglssl.read_graph("edges.csv", nodes="nodes.csv", label="colour")
    model = dglssl.load("raw-features").fit(data).smooth(data)
    model.save("m.safetensors")
    pd.DataFrame({"source": range(45), "target": range(89, 44, -1)}).to_csv("other.csv", index=False)
    for edges, words in (("edges.csv", "spreads 54 labels"), ("other.csv", "labels of another graph")):
        assert main(["predict", edges, *FILES[1:3], "--model", "m.safetensors", "-o", "p.csv"]) == 0
        assert words in capsys.readouterr().out


def test_embed_chooses_without_the_labels_and_saves_a_classifier_of_them(capsys):
    line = [
        "embed",
        *FILES,
        "--method",
        "auto",
        "--minutes",
        "1e-9",
        "-o",
        "z.csv",
        "--save",
        "m.safetensors",
    ]
    assert main(line) == 0
    out = capsys.readouterr().out
    assert "Chose dgi" in out and "validation" not in out
    assert dglssl.restore("m.safetensors").task.name == "colour"


def test_none_is_a_name_or_no_value_as_the_option_has_it(capsys):
    options = ["--method", "grace", *SMALL, "--set", "activation=none", "--set", "fanout=none"]
    assert main(["compare", *FILES, *options]) == 0
    assert "grace is done" in capsys.readouterr().out
    assert main(["embed", *FILES, *options[:2], *options[4:], "--save", "m.safetensors", "-o", "z.csv"]) == 0
    config = dglssl.restore("m.safetensors").config
    assert (config.activation, config.fanout) == ("none", None)


def test_any_tu_set_can_be_named():
    assert CompareRequest(edges=Path("tu/COLLAB")).names_a_dataset


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare coraa", "did you mean 'cora'"),
        ("compare edges.csv --code nodes.csv", "takes a Python file"),
        ("compare missing.csv", "no such file"),
        ("compare digits --label x", "no options for reading"),
        ("compare edges.csv -o edges.csv", "would overwrite"),
        ("embed edges.csv --method auto --set epochs=3 -o z.csv", "--set epochs is for one method"),
        ("embed edges.csv --method dgi --minutes 3 -o z.csv", "--method is for one method"),
    ],
)
def test_a_slip_gets_one_line(line, message, capsys):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
