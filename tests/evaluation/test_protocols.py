from dataclasses import replace

import numpy as np
import pytest
import torch
from pytest import approx
from scipy.sparse import coo_matrix

from dglssl import DglsslError
from dglssl.data import Data, Edges, Labels, Split, Task
from dglssl.evaluation import evaluate, label_propagation, majority
from dglssl.evaluation.clustering import matched_accuracy
from dglssl.evaluation.f1 import likeliest


@pytest.mark.parametrize("protocol", [None, "f1", "clustering"])
def test_every_form_of_embedding_gives_one_score(problem, protocol):
    z, data = problem(rows=90)
    forms = [torch.tensor(z, requires_grad=True), torch.tensor(z).to_sparse(), coo_matrix(z), z.tolist()]
    expected = evaluate(z, data, protocol).mean
    assert [evaluate(form, data, protocol).mean for form in forms] == approx([expected] * 4, abs=0.04)


def test_the_default_suits_the_data(problem):
    def probe(kind="classes", **parts):
        return evaluate(*problem(kind, rows=30, **parts)).probe

    graphs = np.arange(31)
    assert probe(offsets=graphs, split=None) == "RBF SVM"
    assert probe(offsets=graphs) == probe(split=None) == "linear probe"
    assert probe("numbers", offsets=graphs, split=None) == "linear probe"


def test_mistakes_are_named(problem):
    z, data = problem()
    for message, arguments, options in [
        ("299 embeddings, but the data has 300", (z[1:], data), {}),
        ("NaN", (np.where(z > 2, np.nan, z), data), {}),
        ("2 dimensions", (z[:, 0], data), {}),
        ("matrix of numbers", (data, data), {}),
        ("no labels", (z, data.unlabelled()), {}),
        ("no labelled row to test on", (z, replace(data, labels=data.labels.only(np.arange(200)))), {}),
        ("did you mean 'clustering'", (z, data, "cluster"), {}),
        ("did you mean 'train_share'", (z, data, "f1"), {"share": 0.5}),
        ("train_share=50", (z, data, "f1"), {"train_share": 50}),
        ("split_edges", (z, data, "ranking"), {}),
        ("for classes, not numbers", (*problem("numbers"), "svm"), {}),
    ]:
        with pytest.raises(DglsslError, match=message):
            evaluate(*arguments, **options)


def test_clustering_finds_separate_classes_only(problem):
    z, data = problem()
    score = evaluate(np.eye(3)[data.labels.values], data, "clustering")
    assert [score.mean, score.validation, *score.others.values()] == approx([1] * 4)
    assert evaluate(z[:, 3:], data, "clustering").mean < 0.05
    assert matched_accuracy(np.array([0, 0, 0, 0, 0, 1]), np.array([1, 1, 1, 0, 0, 0])) == approx(4 / 6)


def test_spectral_clusters_follow_chains_that_k_means_cuts(problem):
    _, data = problem()
    classes = data.labels.values
    turn = np.random.default_rng(0).permutation(len(classes)) * 2 * np.pi / len(classes)
    rings = np.column_stack([np.cos(turn), np.sin(turn), 0.9 * (classes - 1)])
    assert evaluate(rings, data, "clustering", neighbours=8).mean == approx(1)
    assert evaluate(rings, data, "clustering").mean < 0.5
    for neighbours in (0, 2.5, len(classes)):
        with pytest.raises(DglsslError, match="must be a whole number from 1 to"):
            evaluate(rings, data, "clustering", neighbours=neighbours)


def test_known_counts_take_the_likeliest_labels(problem):
    outputs, targets = np.array([[0.1, 0.3, 0.2], [0.9, 0.1, 0.2]]), np.array([[1, 1, 0], [np.nan, 1, 0]])
    assert likeliest(outputs, targets).tolist() == [[False, True, True], [False, False, True]]
    z, data = problem("multilabel")
    told, untold = (evaluate(z, data, "f1", train_share=0.5, known_counts=told) for told in (True, False))
    assert told.mean > untold.mean > 0.6 and told.split == "random 50% labelled" and told.std > 0


def test_label_propagation_matches_its_closed_form_and_sees_training_labels_only():
    labels = Labels(Task("classes", ("a", "b")), np.array([0, 1, 1, 0, 1, 0, 1]))
    split = Split(np.array([0, 4, 6]), np.array([1]), np.array([2, 3, 5]))
    data = Data.build(7, Edges(np.arange(4), np.arange(1, 5)), labels=labels, split=split)
    path = data.adjacency().toarray()[:5, :5]
    step = path / np.sqrt(np.outer(path.sum(axis=0), path.sum(axis=0)))
    spread = np.linalg.inv(np.eye(5) - 0.9 * step)[:, [0, 4]]
    outputs = label_propagation(data)
    assert outputs[:5] == approx(spread / spread.sum(axis=1, keepdims=True), abs=0.01)
    assert outputs[5] == approx([1 / 3, 2 / 3]) and majority(data)[3] == approx([1 / 3, 2 / 3])

    values = np.array([[10], [99], [99], [99], [20], [99], [60]], np.float32)
    numbers = label_propagation(replace(data, labels=Labels(Task("numbers", ("x",)), values)))
    assert numbers[:, 0] == approx([*outputs[:5] @ [10, 20], 30, 60], rel=1e-4)
