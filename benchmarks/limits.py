"""What each node method costs with its default options, into `results/limits.csv`. It resumes.

python -m benchmarks.limits [METHOD ...] [--report]
"""

import argparse
import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dglssl
from benchmarks import store
from benchmarks.runner.rows import Row
from benchmarks.runner.runs import Run
from benchmarks.scale.graphs import generate, planted
from benchmarks.speed.meters import Memory, in_fresh_process, machine
from dglssl import Data, Model

LARGE = 200_000
PARTS = 5  # on Pubmed one part of the epochs is timed, and counted this often, set-up and all
LIMITS = {"cora_s": 60, "pubmed_s": 240, "pubmed_peak_mb": 2000, "large_peak_mb": 4000}


def on_citations(method: str) -> dict[str, Any]:
    memory, model = Memory(), dglssl.load(method, progress=False)
    record = {"cora_s": _seconds(model, dglssl.datasets.load("cora"))}
    epochs = model.info.options.get("epochs", 0)
    part = dglssl.load(method, epochs=math.ceil(epochs / PARTS)) if epochs >= PARTS else model
    record["pubmed_s"] = round(
        _seconds(part, dglssl.datasets.load("pubmed")) * (1 if part is model else PARTS), 1
    )
    return {**record, "pubmed_peak_mb": memory.megabytes()["peak_mb"], "machine": machine()}


def on_large(method: str) -> dict[str, Any]:
    memory = Memory()
    seconds = _seconds(dglssl.load(method, progress=False), planted(LARGE))
    return {"large_s": seconds, "large_peak_mb": memory.megabytes()["peak_mb"]}


def _seconds(model: Model, data: Data) -> float:
    start = time.process_time()
    model.fit(data).embed(data)
    return round(time.process_time() - start, 1)


def _file(method: str, measure: Callable[[str], dict[str, Any]]) -> Path:
    """Named after the default options and the zoo file."""
    key = Run(method, Row("cora", preset=None), "trained").key
    return store.CACHE / "limits" / f"{key}-{measure.__name__}.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "methods", nargs="*", metavar="METHOD", help="default: all that embed one graph's nodes"
    )
    parser.add_argument("--report", action="store_true", help="run nothing, and write what is finished")
    arguments = parser.parse_args()
    every = [info.name for info in dglssl.methods() if "graph" in info.inputs]
    generate(LARGE)
    for method in () if arguments.report else arguments.methods or every:
        for measure in (on_citations, on_large):
            if not (file := _file(method, measure)).exists():
                store.write(file, json.dumps(in_fresh_process(measure, method)))
                print(method, file.read_text("utf-8"), flush=True)
    table = store.RESULTS / "limits.csv"
    records: dict[str, Any] = {record["method"]: record for record in store.read_csv(table)}
    for method in every:
        files = [_file(method, measure) for measure in (on_citations, on_large)]
        if all(file.exists() for file in files):
            small, large = (json.loads(file.read_text("utf-8")) for file in files)
            record = {**small, **large}
            over = ", ".join(name.replace("_", " ") for name, limit in LIMITS.items() if record[name] > limit)
            records[method] = {"method": method, **record, "over_the_limit": over}
    store.write_csv(table, [records[method] for method in every if method in records])


if __name__ == "__main__":
    main()
