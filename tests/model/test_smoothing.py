from dataclasses import replace

import numpy as np
import pytest

import dglssl
from dglssl.data import Data, Edges, split_of
from dglssl.data.labels import make_labels
from dglssl.evaluation import label_propagation
from dglssl.evaluation.spreading import spread
from dglssl.model.smoothing import LABELS_ALONE
from tests import graphs

DATA = replace(graphs.graph(150), features=np.random.default_rng(0).standard_normal((150, 4)))


@pytest.fixture(scope="module")
def model():
    return dglssl.load("raw-features").fit(DATA).smooth(DATA)


def test_spreading_solves_the_linear_system():
    rng, adjacency = np.random.default_rng(0), DATA.adjacency().toarray()
    values, weights, roots = rng.random((150, 2)), rng.random((150, 1)), np.sqrt(adjacency.sum(1))
    nearness = np.linalg.inv(np.eye(150) - 0.6 * adjacency / np.outer(roots, roots))
    expected = nearness @ (values * weights) / (nearness @ weights)
    np.testing.assert_allclose(spread(DATA, values, weights, 0.6), expected, atol=2e-3)


def test_it_lifts_a_classifier_that_knows_nothing(model):
    assert model.score(DATA).mean > dglssl.load("raw-features").fit(DATA).score(DATA).mean + 0.3
    assert not model.taught_on(DATA)[split_of(DATA).test].any()


def test_with_no_trust_it_is_label_propagation(model):
    smoothing = replace(model.smoothing, onward=0.9, trust=LABELS_ALONE, sharpness=1.0)
    np.testing.assert_allclose(smoothing(np.full((150, 3), 1 / 3), DATA), label_propagation(DATA), atol=1e-4)


def test_another_graph_with_the_same_ids_gets_none_of_the_labels(model):
    other = Data.build(DATA.ids, Edges(*np.random.default_rng(1).integers(150, size=(2, 300))))
    uniform = np.full((150, 3), 1 / 3, np.float32)
    np.testing.assert_allclose(model.smoothing(uniform, other), uniform, atol=1e-4)
    assert model.smoothing(uniform, DATA).std() > 0.05


def test_spreading_every_label_leaves_none_to_score(model):
    taught = dglssl.load("raw-features").fit(DATA).smooth(DATA, like=model.smoothing)
    with pytest.raises(dglssl.DglsslError, match="every test row"):
        taught.score(DATA)


def test_a_graph_without_ids_keeps_its_labels_when_it_grows(tmp_path):
    def chain(count):
        labels = make_labels(np.arange(count) // 20 % 2)
        edges = Edges(np.arange(count - 1), np.arange(1, count))
        return Data.build(count, edges, features=DATA.features[:count], labels=labels)

    before, after = chain(120), chain(130)
    dglssl.load("raw-features").fit(before).smooth(before).save(tmp_path / "model.safetensors")
    model = dglssl.restore(tmp_path / "model.safetensors")
    assert (model.predict(after).prediction == after.labels.values)[:120].mean() > 0.9
    assert model.taught_on(after)[split_of(before).train].all() and "taught on" in model.score(after).split


def test_refitting_on_all_labels_keeps_it():
    model = dglssl.load("raw-features").fit(DATA).smooth(DATA).fit_classifier(DATA, all_labels=True)
    assert (model.outputs(DATA).to_numpy().argmax(1) == DATA.labels.values).mean() > 0.9
    assert len(model.smoothing.rows) == 150 and model.fit_classifier(DATA).smoothing is None


def test_there_is_none_without_edges():
    data = Data.build(
        150, Edges(*np.zeros((2, 0), int)), features=graphs.graph(150).features, labels=DATA.labels
    )
    assert dglssl.load("raw-features").fit(data).smooth(data).smoothing is None


def test_settings_taken_to_another_graph_spread_its_labels_there_and_nowhere_else(model):
    other = graphs.with_edges(DATA, graphs.graph(150, seed=1).edges)
    smoothing = dglssl.load("raw-features").fit(other).smooth(other, like=model.smoothing).smoothing
    assert (smoothing.places_of(other) >= 0).all() and (smoothing.places_of(DATA) < 0).all()
