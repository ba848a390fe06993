"""How near a step of the same work is to the processor's limit, into `results/arithmetic.csv`. It resumes.

python -m benchmarks.speed.arithmetic [METHOD:DATASET ...]

The cases are those that `same_work` found under twice as fast as the peers.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch.profiler import profile

import dglssl
from benchmarks import store
from benchmarks.speed import suite
from benchmarks.speed.cases import OPTIONS, SCHEMES
from benchmarks.speed.meters import seconds

AIM = 2  # times the faster peer
EPOCHS, STEPS = 2, 8  # an epoch has at most so many steps
DENSE = ("aten::mm", "aten::addmm", "aten::addmm_", "aten::bmm")
SPARSE = ("aten::_embedding_bag_forward_only", "aten::_embedding_bag_per_sample_weights_backward")


def peak_rate() -> float:
    """Operations a second in one large dense product."""
    square = torch.randn(size := 1024, size)
    return 2 * size**3 / min(seconds(lambda: square @ square) for _ in range(10))


def operations(shapes: Sequence[Sequence[int]]) -> int:
    """Of a dense product, whose factors are its last two arguments with any shape."""
    left, right = [shape for shape in shapes if shape][-2:]
    return 2 * math.prod(left) * right[-1]


def measure(case: str) -> suite.Record:
    method, dataset = case.split(":")
    data = dglssl.datasets.load(dataset)

    def fit() -> float:
        options = {**OPTIONS[method], "epochs": EPOCHS, "steps_per_epoch": STEPS, "progress": False}
        return sum(dglssl.load(method, None, **options).fit(data, SCHEMES.get(method)).history.seconds)

    # Recording shapes keeps tensors alive, and any profiler slows the Python, so each figure has its own run.
    with profile(record_shapes=True) as shaped:
        fit()
    needed = sum(operations(event.input_shapes) for event in _events(shaped, DENSE)) / peak_rate()
    with profile() as timed:
        fit()
    spent = [
        sum(event.self_cpu_time_total for event in _events(timed, keys)) / 1e6 for keys in (DENSE, SPARSE)
    ]
    whole = fit()
    names = "in_dense_products_%", "in_sparse_products_%", "dense_products_at_peak_rate_%"
    return {
        "case": case,
        **{name: round(100 * t / whole) for name, t in zip(names, [*spent, needed], strict=True)},
    }


def _events(profiled: Any, keys: Sequence[str]) -> list[Any]:
    return [event for event in profiled.events() if event.key in keys]


if __name__ == "__main__":
    timings = store.read_csv(store.RESULTS / "speed.csv")
    slow = [f"{r['method']}:{r['dataset']}" for r in timings if float(r["times_faster"]) < AIM]
    suite.run("arithmetic", slow, measure, __doc__)
