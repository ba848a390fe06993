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
STEPS = 8  # at most, of an epoch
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

    def fit(epochs: int) -> float:
        options = {**OPTIONS[method], "epochs": epochs, "steps_per_epoch": STEPS, "progress": False}
        return min(dglssl.load(method, None, **options).fit(data, SCHEMES.get(method)).history.seconds)

    # The profiler slows the Python around the products, so the whole is timed without it.
    whole = fit(3)
    with profile(record_shapes=True) as profiled:
        fit(1)
    events: Any = profiled.key_averages(group_by_input_shape=True)
    dense, sparse = ([event for event in events if event.key in keys] for keys in (DENSE, SPARSE))
    needed = sum(event.count * operations(event.input_shapes) for event in dense) / peak_rate()
    spent = [sum(event.self_cpu_time_total for event in part) / 1e6 for part in (dense, sparse)]
    names = "in_dense_products_%", "in_sparse_products_%", "dense_products_at_peak_rate_%"
    return {
        "case": case,
        **{name: round(100 * t / whole) for name, t in zip(names, [*spent, needed], strict=True)},
    }


if __name__ == "__main__":
    timings = store.read_csv(store.RESULTS / "speed.csv")
    slow = [f"{r['method']}:{r['dataset']}" for r in timings if float(r["times_faster"]) < AIM]
    suite.run("arithmetic", slow, measure, __doc__)
