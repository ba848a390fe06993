import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC, LinearSVC

from dglssl import DglsslError
from dglssl.evaluation import evaluate, svm


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize(("linear", "kernel_rows"), [(False, 100), (False, 0), (True, 100)])
@pytest.mark.parametrize("width", [8, 120])
def test_the_shared_work_changes_no_prediction(problem, monkeypatch, linear, kernel_rows, width, form):
    monkeypatch.setattr(svm, "KERNEL_ROWS", kernel_rows)
    z, data = problem(rows=90, width=width)
    z, classes, held = z + 1, data.labels.values, np.arange(90) % 3 == 0
    plain = LinearSVC(C=10, dual=False) if linear else SVC(C=10, gamma=1 / (width * z.var()))
    predicted = (svm.LinearMachine if linear else svm.KernelMachine)(form(z)).predictor(classes, held, 1)(10)
    assert np.array_equal(predicted, plain.fit(z[~held], classes[~held]).predict(z[held]))


def test_folds_are_stratified():
    classes = np.repeat([0, 1, 2], [50, 30, 3])
    counts = np.zeros((10, 3))
    np.add.at(counts, (svm.stratified_folds(classes), classes), 1)
    assert (counts[:, :2] == [5, 3]).all() and counts[:, 2].max() == 1


def test_the_search_scores_each_other_group_with_a_model_that_saw_neither(problem):
    z, data = problem(rows=90)
    classes, machine = data.labels.values, svm.KernelMachine(z)
    folds = svm.stratified_folds(classes)
    groups, right = svm.GROUP_OF_FOLD[folds], []
    for other in range(1, 6):
        train = (groups != 0) & (groups != other)
        model = SVC(C=1, gamma=1 / (8 * z.var()), tol=0.1).fit(z[train], classes[train])
        right += list(model.predict(z[groups == other]) == classes[groups == other])
    assert svm.inner_accuracies(machine, classes, folds)[0, 3] == pytest.approx(np.mean(right))


@pytest.mark.parametrize("decisive_rows", [20, 1000])
def test_a_folds_labels_never_steer_its_own_search(problem, monkeypatch, decisive_rows):
    monkeypatch.setattr(svm, "DECISIVE_ROWS", decisive_rows)
    z, data = problem(rows=90)
    classes, machine = data.labels.values, svm.KernelMachine(z)
    folds = svm.stratified_folds(classes)
    before = svm.inner_accuracies(machine, classes, folds)
    after = svm.inner_accuracies(machine, np.where(folds == 3, (classes + 1) % 3, classes), folds)
    assert np.array_equal(before[3], after[3]) and not np.array_equal(before[0], after[0])


@pytest.mark.parametrize("protocol", ["svm", "linear-svm"])
def test_signal_scores_high_and_noise_at_chance(problem, protocol):
    z, data = problem(rows=150, noise=0)
    score = evaluate(z[:, :3], data, protocol)
    assert score.mean > 0.85 and score.validation > 0.85
    assert evaluate(z[:, 3:], data, protocol).mean < 0.5
    assert evaluate(0 * z, data, protocol).mean < 0.5


def test_too_few_rows_are_refused(problem):
    with pytest.raises(DglsslError, match="at least 10"):
        evaluate(*problem(rows=9), "svm")
