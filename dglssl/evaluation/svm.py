"""Ten-fold cross-validation of a support vector machine, as collections of graphs are scored."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, hstack

from dglssl.data import Data, Matrix
from dglssl.errors import DglsslError
from dglssl.evaluation.embeddings import for_sklearn
from dglssl.evaluation.linear import LARGEST_EIGENPROBLEM, column_variances, principal_axes
from dglssl.evaluation.metrics import labelled, labels_of
from dglssl.evaluation.score import Score

FOLDS = 10
COSTS = np.logspace(-3, 3, 7)
KERNEL_ROWS = 8_000  # up to here the whole kernel is held in memory
# Each fold searches for C over the five groups that it is not in. A model that is fitted without two
# groups serves the searches of both, so 15 fits for each C do the work of 50.
GROUP_OF_FOLD = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4, 5])
MEETINGS = [  # a round robin, so that all searches advance together
    pair for r in range(5) for pair in [(r, 5), ((r + 1) % 5, (r + 4) % 5), ((r + 2) % 5, (r + 3) % 5)]
]
DECISIVE_ROWS = 1_000  # a search that has scored this many rows goes on with its two best costs
SEARCH_TOLERANCE = 100  # times the solver's own; ranking the costs takes less precision than the last fit

Predictor = Callable[[float], np.ndarray]  # from a cost to the held rows' classes, by a fit on all the others


def score_svm(z: Matrix, data: Data, linear: bool = False) -> Score:
    """Accuracy over ten fixed stratified folds, each with its own C from an inner five-fold search."""
    labels = labels_of(data, "svm", "classes")
    rows = labelled(labels, np.arange(len(data)))
    if len(rows) < FOLDS:
        raise DglsslError(f"ten folds need at least 10 labelled rows, and {data.name} has {len(rows)}")
    classes = labels.values[rows]
    folds, machine = stratified_folds(classes), (LinearMachine if linear else KernelMachine)(z[rows])
    inner = inner_accuracies(machine, classes, folds)
    accuracies = []
    for fold, cost in enumerate(COSTS[inner.argmax(axis=1)]):
        predicted = machine.predictor(classes, folds == fold, 1)(cost)
        accuracies.append(np.mean(predicted == classes[folds == fold]))
    mean, std, validation = (
        float(np.mean(accuracies)),
        float(np.std(accuracies)),
        float(inner.max(axis=1).mean()),
    )
    name = "linear SVM" if linear else "RBF SVM"
    return Score("accuracy", mean, std, True, validation, "ten stratified folds", name, {}, "folds")


def stratified_folds(classes: np.ndarray) -> np.ndarray:
    """Each row's fold. One class after another is dealt round, so a rare class is no obstacle."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    folds = np.empty_like(classes)
    folds[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % FOLDS
    return folds


class KernelMachine:
    """scikit-learn's RBF SVM on one set of rows, with the kernel that all fits share made once."""

    def __init__(self, z: Matrix) -> None:
        from sklearn.metrics.pairwise import rbf_kernel

        self.x, self.precomputed = for_sklearn(z.astype(np.float64)), z.shape[0] <= KERNEL_ROWS
        variance = column_variances(self.x).mean() + np.var(self.x.mean(axis=0))
        self.gamma = 1 / (z.shape[1] * variance) if variance > 0 else 1.0  # scikit-learn's "scale"
        if self.precomputed:
            self.x = rbf_kernel(self.x, gamma=self.gamma)

    def predictor(self, classes: np.ndarray, held: np.ndarray, slack: float) -> Predictor:
        from sklearn import config_context
        from sklearn.svm import SVC

        known, kernel = classes[~held], "precomputed" if self.precomputed else "rbf"
        x = self.x.compress(~held, axis=1) if self.precomputed else self.x
        train, test = x[np.flatnonzero(~held)], x[np.flatnonzero(held)]

        def predict(cost: float) -> np.ndarray:
            if (known == known[0]).all():
                return np.full(held.sum(), known[0])
            with config_context(assume_finite=True):
                model = SVC(C=cost, kernel=kernel, gamma=self.gamma, tol=1e-3 * slack, random_state=0)
                return model.fit(train, known).predict(test)

        return predict


class LinearMachine:
    """The problem of scikit-learn's LinearSVC, whose own solver takes minutes on sums over nodes."""

    def __init__(self, z: Matrix) -> None:
        ones = np.ones((z.shape[0], 1))
        self.x = csr_array(hstack([z, ones])) if isinstance(z, csr_array) else np.hstack([z, ones])
        if min(z.shape) <= LARGEST_EIGENPROBLEM:
            # A rotation changes no prediction, and on these axes the weights barely interact.
            self.x = self.x @ principal_axes(self.x, np.zeros(self.x.shape[1]))[0]

    def predictor(self, classes: np.ndarray, held: np.ndarray, slack: float) -> Predictor:
        from scipy.optimize import minimize

        train, test = self.x[np.flatnonzero(~held)], self.x[np.flatnonzero(held)]
        names = np.unique(classes[~held])
        signs, squares = np.where(classes[~held, None] == names, 1.0, -1.0), (train * train).sum(axis=0)

        def predict(cost: float) -> np.ndarray:
            steps = 1 / np.sqrt(1 + 2 * cost * squares)[:, None]  # a diagonal preconditioner

            def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
                weights = flat.reshape(len(steps), -1) * steps
                lacking = np.maximum(1 - signs * (train @ weights), 0)
                gradient = weights - 2 * cost * (train.T @ (signs * lacking))
                return np.square(weights).sum() / 2 + cost * np.square(lacking).sum(), (
                    gradient * steps
                ).ravel()

            # A cost at which the solver runs out of steps competes as it is.
            options = {"maxiter": round(1000 / slack**0.5), "ftol": 1e-8 * slack}
            found = minimize(
                objective, np.zeros(len(steps) * len(names)), jac=True, method="L-BFGS-B", options=options
            )
            return names[(test @ (found.x.reshape(len(steps), -1) * steps)).argmax(axis=1)]

        return predict


def inner_accuracies(
    machine: KernelMachine | LinearMachine, classes: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Folds x costs, zero for a cost that was given up. No label of a fold enters its own row."""
    groups, count = GROUP_OF_FOLD[folds], GROUP_OF_FOLD.max() + 1
    hits, seen = np.zeros((count, len(COSTS))), np.zeros((count, 1))
    running = np.ones(hits.shape, bool)
    for pair in MEETINGS:
        held = np.isin(groups, pair)
        predict = machine.predictor(classes, held, SEARCH_TOLERANCE)
        tried = np.flatnonzero(running[list(pair)].any(axis=0))
        right = np.array([predict(cost) for cost in COSTS[tried]]) == classes[held]
        for searching, scored in (pair, pair[::-1]):
            hits[searching, tried] += right[:, groups[held] == scored].sum(axis=1)
            hits[searching] *= running[searching]
            seen[searching] += np.sum(groups == scored)
            if seen[searching] >= DECISIVE_ROWS:
                running[searching, np.argsort(-hits[searching], kind="stable")[2:]] = False
    return (hits / seen)[GROUP_OF_FOLD]
