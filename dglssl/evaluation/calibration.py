"""Making probabilities as confident as they deserve, and judging predictions once they are."""

import numpy as np
from scipy.special import logit, stdtrit

from dglssl.data import Labels
from dglssl.evaluation.linear import activate, loss_and_slope
from dglssl.evaluation.metrics import targets_of

LEAST_CHANCE = 1e-6
FEWEST_ROWS, CONFIDENCE = 8, 0.85


def best_sharpness(kind: str, prior: np.ndarray, evidence: np.ndarray, targets: np.ndarray) -> float:
    """The factor on the evidence that best explains the targets, as in temperature scaling."""
    from scipy.optimize import minimize_scalar

    # One row's worth of doubt keeps a few rows, all of them right, from calling for certainty.
    doubt = 1 / (len(targets) + 2)
    softened = (1 - doubt) * targets + doubt * activate(kind, prior[None])
    found = minimize_scalar(
        lambda power: loss_and_slope(kind, prior + np.exp(power) * evidence, softened)[0],
        bounds=(-4, 8),
        options={"xatol": 0.01},
    )
    return float(np.exp(found.x))


def sharpened(kind: str, outputs: np.ndarray, sharpness: float) -> np.ndarray:
    return outputs if kind == "numbers" else activate(kind, sharpness * _logits(kind, outputs))


def calibrated_errors(outputs: np.ndarray, labels: Labels, rows: np.ndarray) -> tuple[np.ndarray, float]:
    """The squared error of each of `rows` at the best sharpness, and that sharpness.

    It moves smoothly where accuracy jumps, so it tells close candidates apart on few rows. Several numbers
    each count by their own variance.
    """
    kind, outputs, targets = labels.task.kind, outputs[rows], targets_of(labels, rows)
    if kind == "numbers":
        return _relative_errors(outputs, targets), 1.0
    sharpness = best_sharpness(kind, np.zeros(outputs.shape[1]), _logits(kind, outputs), targets)
    return np.nanmean((sharpened(kind, outputs, sharpness) - targets) ** 2, axis=1), sharpness


def clearly_less(errors: np.ndarray, others: np.ndarray) -> bool:
    """By a paired t-test. The best of many rivals on a few rows is mostly the luckiest."""
    gains, count = others - errors, len(errors)
    if count < FEWEST_ROWS:
        return False
    return bool(gains.mean() > stdtrit(count - 1, CONFIDENCE) * gains.std(ddof=1) / np.sqrt(count))


def _relative_errors(outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """A number that does not vary has no scale to be measured by, so it counts only if none does."""
    known = np.ma.masked_invalid(targets)
    errors, varies = (outputs - known) ** 2, (known.max(axis=0) > known.min(axis=0)).filled(False)
    if varies.any():
        errors = errors[:, varies] / known[:, varies].var(axis=0)
    return errors.mean(axis=1).filled(0)


def _logits(kind: str, chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.log(chances) if kind == "classes" else logit(chances)
