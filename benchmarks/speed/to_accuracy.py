"""Time to a trained model: our preset beside stock code at the published settings. It resumes.

python -m benchmarks.speed.to_accuracy [METHOD:DATASET ...]
"""

import statistics
import time
from collections.abc import Mapping, Sequence
from typing import Any

import dglssl
from benchmarks import store
from benchmarks.runner.records import TOLERANCE
from benchmarks.speed import suite
from benchmarks.speed.cases import OPTIONS
from benchmarks.speed.same_work import PEERS

TIMED_SECONDS = 3  # of the stock code's epochs; one at least
CROPS = {"hidden": 512, "layers": 1, "crops": 4, "crop_size": 2000}
BGRL = {"hidden": 128, "inner_hidden": 256, "epochs": 10_000}  # its smallest; it has none for these graphs
# Where they differ from `OPTIONS`. DGI and MVGRL stop on their loss, and so publish no number of epochs.
PUBLISHED: dict[str, dict[str, Any]] = {
    "grace:cora": {"hidden": 128, "inner_hidden": 256, "epochs": 200},
    "grace:pubmed": {
        "inner_hidden": 512,
        "drop_edges": (0.4, 0.1),
        "mask_features": (0, 0.2),
        "epochs": 1500,
    },
    "dgi:cora": {},
    "dgi:pubmed": {"hidden": 256},
    "bgrl:cora": BGRL,
    "bgrl:pubmed": BGRL,
    "mvgrl:cora": CROPS,
    "mvgrl:pubmed": CROPS,
    "graphmae:cora": {"epochs": 1500},
    "graphmae:pubmed": {"hidden": 1024, "mask_nodes": 0.75, "swap": 0.0, "epochs": 1000},
}
PRESETS = {"graphmae:cora": "cora-paper"}  # where the dataset's own falls short, and this one does not


def stock_epoch(method: str, dataset: str, options: Mapping[str, Any]) -> float:
    """The quickest of a few, with the library that is faster on the same work."""
    from benchmarks.speed.stock.methods import peer
    from benchmarks.speed.stock.mvgrl import MVGRL

    timings = {(r["method"], r["dataset"]): r for r in store.read_csv(store.RESULTS / "speed.csv")}
    known = timings.get((method, dataset), {})
    library, methods = peer(min(PEERS, key=lambda side: float(known.get(f"{side}_ms", 0))))
    stock = {**methods, "mvgrl": MVGRL}[method](library, dglssl.datasets.load(dataset), options, "cpu")
    epoch = stock.trainer()
    times: list[float] = []
    while sum(times) < TIMED_SECONDS:
        start = time.process_time()
        epoch()
        times.append(time.process_time() - start)
    return min(times)


def measure(case: str) -> suite.Record:
    (method, dataset), start = case.split(":"), time.process_time()
    data, preset = dglssl.datasets.load(dataset), PRESETS.get(case, dataset)
    model = dglssl.load(method, preset, device="cpu", progress=False).fit(data)
    model.embed(data)
    ours = time.process_time() - start
    options = {**OPTIONS.get(method, {}), "epochs": len(model.history), **PUBLISHED[case]}
    stock = options["epochs"] * stock_epoch(method, dataset, options)
    row = next(r for r in store.read_csv(store.RESULTS / f"{method}.csv") if r["preset"] == preset)
    return {
        "case": case,
        "accuracy": row["mean"],
        "published": row["published"],
        "dglssl_s": round(ours, 1),
        "stock_epochs": options["epochs"],
        "stock_s": round(stock),
        "times_sooner": round(stock / ours, 1),
    }


def summary(records: Sequence[Mapping[str, str]]) -> str:
    near = [r for r in records if float(r["published"]) - float(r["accuracy"]) <= TOLERANCE]
    mean = statistics.geometric_mean(float(record["times_sooner"]) for record in near)
    return (
        f"{len(near)} of the {len(records)} presets come within a point of the published score. "
        f"Those get there {mean:.1f} times sooner, as a geometric mean."
    )


if __name__ == "__main__":
    suite.run("to-accuracy", list(PUBLISHED), measure, __doc__)
