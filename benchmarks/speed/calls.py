"""Each public call and command, into `results/call-costs.csv`. It resumes.

python -m benchmarks.speed.calls [NAME ...]
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from torch import Tensor

import dglssl
from benchmarks.speed import inputs, suite
from benchmarks.speed.meters import seconds
from dglssl import Data, Model

METHOD = "dgi"
BRIEF: dict[str, Any] = {"epochs": 2, "hidden": 128}
WARM_UP = 400  # nodes: a first call pays for imports


@dataclass
class Bench:
    """What the calls work on. Each part is made when it is first needed, before the clock starts."""

    size: int
    folder: Path

    @cached_property
    def data(self) -> Data:
        return inputs.graph(self.size)

    @cached_property
    def model(self) -> Model:
        return self.fitted(METHOD, self.data)

    @cached_property
    def z(self) -> Tensor:
        return self.model.embed(self.data)

    def fitted(self, method: str, data: Data) -> Model:
        return dglssl.load(method, None, **BRIEF, progress=False).fit(data)

    def edges(self) -> Path:
        edges = self.data.edges.take(self.data.edges.source < self.data.edges.target)
        return self.written(
            "edges", "n" + pd.DataFrame({"source": edges.source, "target": edges.target}).map(str)
        )

    def nodes(self) -> Path:
        assert self.data.labels is not None
        table = pd.DataFrame(self.data.features).add_prefix("x").round(4)
        ids, labels = "n" + table.index.map(str), [f"group {code}" for code in self.data.labels.values]
        return self.written("nodes", table.assign(id=ids, label=labels))

    def written(self, name: str, table: pd.DataFrame) -> Path:
        table.to_csv(file := self.folder / f"{name}.csv", index=False)
        return file

    def saved(self) -> Path:
        self.model.save(file := self.folder / "model.safetensors")
        return file


Work = Callable[[], object]


def scoring(protocol: str, make: Callable[[int], Data], bench: Bench) -> Work:
    data = make(bench.size)
    z = bench.fitted(METHOD if data.kind == "graph" else "graphcl", data).embed(data)
    return partial(dglssl.evaluate, z, data, protocol)


def on_own_model(method: str, make: Callable[[int], Data], call: Callable[..., Any], bench: Bench) -> Work:
    data = make(bench.size)
    return partial(call, bench.fitted(method, data), data)


def python(*words: object) -> Work:
    return partial(subprocess.run, [sys.executable, *map(str, words)], check=True, capture_output=True)


def command(name: str, *options: str) -> Callable[[Bench], Work]:
    brief = [word for option, value in BRIEF.items() for word in ("--set", f"{option}={value}")]

    def ready(bench: Bench) -> Work:
        output = (
            ("--report", bench.folder / "page.html")
            if name == "compare"
            else ("-o", bench.folder / "out.csv")
        )
        files = bench.edges(), "--nodes", bench.nodes()
        return python("-m", "dglssl", name, *files, *options, *brief, *output)

    return ready


CALLS: dict[str, Callable[[Bench], Work]] = {
    "read_graph": lambda b: partial(dglssl.read_graph, b.edges(), nodes=b.nodes(), label="label"),
    "read_graphs": lambda b: partial(dglssl.read_graphs, b.written("smiles", inputs.smiles(b.size))),
    "as_data networkx": lambda b: partial(dglssl.as_data, nx.from_scipy_sparse_array(b.data.adjacency())),
    "as_data DGL": lambda b: partial(dglssl.as_data, b.data.graph),
    "split_edges": lambda b: partial(dglssl.split_edges, b.data),
    **{f"evaluate {name}": partial(scoring, name, inputs.graph) for name in ("linear", "f1", "clustering")},
    **{f"evaluate {name}": partial(scoring, name, inputs.collection) for name in ("svm", "linear-svm")},
    "evaluate links": lambda b: partial(dglssl.evaluate, b.z, dglssl.split_edges(b.data)[1]),
    "fit_classifier": lambda b: partial(b.model.fit_classifier, b.data),
    "predict": lambda b: partial(b.model.fit_classifier(b.data).predict, b.data),
    "smooth": lambda b: partial(b.model.fit_classifier(b.data).smooth, b.data),
    "finetune": lambda b: partial(b.model.finetune, b.data, epochs=2),
    "score_links": lambda b: partial(b.model.score_links, b.data),
    "recommend": partial(on_own_model, "sgl", inputs.bipartite, Model.recommend),
    "anomaly_scores": partial(on_own_model, "sl-gad", inputs.graph, Model.anomaly_scores),
    "save": lambda b: partial(b.model.save, b.saved()),
    "restore": lambda b: partial(dglssl.restore, b.saved()),
    "plot": lambda b: partial(dglssl.plot, b.model, b.data, b.folder / "plot.png"),
    "compare": lambda b: partial(dglssl.compare, b.data, [METHOD], seeds=1, resume=False, **BRIEF),
}
COMMANDS: dict[str, Callable[[Bench], Work]] = {
    "dglssl --help": lambda b: python("-m", "dglssl", "--help"),
    "dglssl list": lambda b: python("-m", "dglssl", "list"),
    "dglssl embed": command("embed", "--method", METHOD),
    "dglssl predict": command("predict", "--label", "label", "--method", METHOD),
    "dglssl links": command("links"),
    "dglssl anomalies": command("anomalies"),
    "dglssl compare": command("compare", "--label", "label", "--method", METHOD, "--seeds", "1"),
}


def measure(name: str, sizes: tuple[int, int] = (inputs.SMALL, inputs.LARGE)) -> suite.Record:
    def milliseconds(size: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return 1000 * seconds((CALLS | COMMANDS)[name](Bench(size, Path(folder))))

    if name in CALLS:
        milliseconds(WARM_UP)
    small, large = map(milliseconds, sizes)
    return {
        "call": name,
        "small_ms": round(small),
        "large_ms": round(large),
        "growth": round(large / small, 1),
    }


if __name__ == "__main__":
    suite.run("call-costs", [*CALLS, *COMMANDS], measure, __doc__)
