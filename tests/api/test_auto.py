from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import dglssl
from dglssl import DglsslError
from dglssl.api import search
from dglssl.api.candidates import Candidate
from dglssl.api.search import Search, Trial
from dglssl.data import Data, Edges, split_of
from dglssl.data.labels import make_labels
from dglssl.evaluation.calibration import clearly_less
from tests import graphs

DATA = graphs.graph(150)


@pytest.fixture(autouse=True)
def small_candidates(monkeypatch):
    fit = Candidate.fit

    def small(candidate, data, runtime):
        taken = dglssl.load(candidate.name).info.options
        shrunk = {name: value for name, value in {"hidden": 16, "epochs": 3}.items() if name in taken}
        return fit(candidate.but(**shrunk), data, runtime)

    monkeypatch.setattr(Candidate, "fit", small)


def test_test_labels_change_nothing():
    split, values = split_of(DATA), DATA.labels.values.copy()
    values[split.test] = (values[split.test] + 1) % 3
    honest, scrambled = (
        replace(DATA, split=split, labels=replace(DATA.labels, values=v))
        for v in (DATA.labels.values, values)
    )
    first, second = (dglssl.auto(data, 1, ["dgi", "gae"]) for data in (honest, scrambled))
    assert first.reason == second.reason and first.predict(DATA).equals(second.predict(DATA))


def test_where_edges_are_noise_it_takes_the_raw_features():
    rng = np.random.default_rng(0)
    features = np.eye(3, dtype=np.float32)[DATA.labels.values] + 0.1 * rng.standard_normal((150, 3))
    data = Data.build(150, Edges(*rng.integers(150, size=(2, 900))), features=features, labels=DATA.labels)
    model = dglssl.auto(data, 1, ["dgi"])
    assert model.reason.startswith("Chose raw-features") and model.score(data).mean == 1


def test_where_features_are_noise_it_keeps_up_with_label_propagation(tmp_path):
    groups = DATA.labels.values
    chains = np.hstack(
        [np.stack([rows[:-1], rows[1:]]) for rows in (np.flatnonzero(groups == g) for g in range(3))]
    )
    noise = np.random.default_rng(0).standard_normal((150, 8))
    data = Data.build(DATA.ids, Edges(*chains), features=noise, labels=DATA.labels)
    model = dglssl.auto(data, 1, ["dgi"])
    model.save(tmp_path / "model.safetensors")
    restored = dglssl.restore(tmp_path / "model.safetensors")
    assert restored.score(data).mean == 1 and restored.predict(data.unlabelled()).equals(model.predict(data))


def test_weak_candidates_get_no_full_run_and_a_long_budget_varies_the_best(monkeypatch):
    monkeypatch.setattr(search, "FINALISTS", 1)
    short, long = (dglssl.auto(DATA, minutes, ["dgi", "gae", "grace"]).reason for minutes in (1, 5))
    assert (
        ("  gae:" in short) != ("  grace:" in short) and "gae (epochs=" in short and "grace (epochs=" in short
    )
    assert "feature_scale" not in short and all(word in long for word in ("feature_scale", "+", "joint"))


def test_past_the_budget_only_the_first_method_and_the_control_run():
    reason = dglssl.auto(DATA, 1e-9).reason
    assert "Of 2 tried" in reason and "The time ran out" in reason


def test_without_labels_it_passes_over_a_collapsed_embedding(own_methods):
    @dglssl.register("collapsed")
    class Collapsed(dglssl.Method):
        def loss(self, batch):
            return self.encoder(batch).sum()

        def embed(self, batch):
            return torch.ones(len(batch), 64)

    reason = dglssl.auto(DATA.unlabelled(), 1, ["collapsed", "dgi", "gae"]).reason
    assert reason.splitlines()[-1] == "  collapsed: effective rank 1.0"
    assert not reason.startswith("Chose collapsed")


def test_it_varies_a_sum_of_methods_however_it_is_spelled():
    assert "dgi+gae (feature_scale=" in dglssl.auto(DATA, 5, ["DGI + GAE"]).reason


def test_when_every_method_fails_a_control_is_left(own_methods):
    @dglssl.register("broken")
    class Broken(dglssl.Method):
        def loss(self, batch):
            return 1 / 0

    assert "broken failed: ZeroDivisionError" in dglssl.auto(DATA, 5, ["broken"]).reason


def test_one_validation_row_of_several_labels_is_enough():
    labels = make_labels(np.eye(3)[np.arange(150) % 3]).only(np.arange(5))
    model = dglssl.auto(replace(DATA, labels=labels, split=None), 1, ["dgi"])
    assert "validation squared error" in model.reason and model.predict(DATA.unlabelled()).shape == (150, 6)


@pytest.mark.parametrize("kind", [kind for kind in graphs.OF_KIND if graphs.OF_KIND[kind]().series is None])
def test_it_serves_each_kind_of_data(kind):
    data = graphs.OF_KIND[kind]()
    model = dglssl.auto(data, 1)
    assert len(model.embed(data)) == len(data) and "failed" not in model.reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"minutes": 0}, "more than 0"),
        ({"epochs": 3}, "for auto"),
        ({"methods": ["heco"]}, "heco takes"),
        ({"methods": [dglssl.load("dgi")]}, "by name"),
    ],
)
def test_a_slip_is_refused(arguments, message):
    with pytest.raises(DglsslError, match=message):
        dglssl.auto(DATA, **arguments)


def test_a_handful_of_labels_does_not_unseat_the_first_method():
    model = dglssl.auto(replace(DATA, labels=DATA.labels.only(np.arange(0, 150, 10))), 1, ["gae", "dgi"])
    assert model.info.name == "gae" and model.smoothing is None


def test_the_first_method_goes_when_only_the_raw_features_are_clearly_better():
    errors = {
        "dgi": np.full(20, 0.5),
        "raw-features": np.linspace(0.4, 0.41, 20),
        "gae": np.r_[7.0, np.zeros(19)],
    }
    judge = SimpleNamespace(is_clear=clearly_less, criterion="", describe=str)
    assert errors["gae"].mean() < errors["raw-features"].mean() and not clearly_less(
        errors["gae"], errors["dgi"]
    )
    trials = [
        Trial(Candidate(name), SimpleNamespace(smoothing=None), rows, rows.mean())
        for name, rows in errors.items()
    ]
    assert Search(judge, {}, 1, trials=trials).winner() is trials[2].model
    assert Search(judge, {}, 1, trials=trials[::2]).winner() is trials[0].model
