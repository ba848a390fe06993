import numpy as np
import pytest

from dglssl.data import make_labels
from dglssl.evaluation.calibration import calibrated_errors, clearly_less

ROWS = np.arange(20)


@pytest.mark.parametrize("rare", [[2.5] + [np.nan] * 19, [0.1] * 20], ids=["known once", "constant"])
def test_a_number_that_does_not_vary_does_not_outvote_the_others(rare):
    labels = make_labels(np.column_stack([ROWS + 0.5, rare]))
    exact = np.nan_to_num(labels.values)
    good, bad = (calibrated_errors(exact + miss, labels, ROWS)[0] for miss in ([0, 0.2], [5, 0.1]))
    assert clearly_less(good, bad)


def test_a_lone_constant_number_is_still_judged():
    labels = make_labels(np.full(20, 0.5), task="numbers")
    near, far = (calibrated_errors(labels.values + miss, labels, ROWS)[0] for miss in (1, 1e5))
    assert clearly_less(near, far)
