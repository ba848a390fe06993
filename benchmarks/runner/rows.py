"""`Row`: one line of a method's results, and how it is measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from dglssl.errors import unknown
from dglssl.registry import Scheme

SURVEY = "Liu et al. 2023 survey"
OF_DATASET = "of the dataset"
ANOMALIES = "anomalies"
# The cause of many methods' miss on PROTEINS.
LABEL_COUNTS = "Counts of node labels alone score about as well, and a random GIN keeps them."


@dataclass(frozen=True)
class Row:
    """`protocol` is one of `dglssl.evaluate`, or "head" for the model's own classifier.

    The default is "head" for a scheme with labels, and otherwise the one that `evaluate` picks. "links" and
    "ranking" fit on what `split_edges` leaves, and use the model's own scorer. A series is fitted on its
    training period, and embedded whole. "anomalies" fits without labels, and scores `anomaly_scores`.
    """

    dataset: str
    published: float | None = None  # as papers print it: in percent, except for MAE and RMSE
    source: str = ""
    protocol: str | None = None
    protocol_options: Mapping[str, Any] = field(default_factory=dict)
    split: Mapping[str, Any] = field(default_factory=dict)  # options of `split_edges`
    metric: str | None = None  # the score's main one, or one of its `others`
    preset: str | None = OF_DATASET  # if the method has one of that name; None is the defaults
    options: Mapping[str, Any] = field(default_factory=dict)
    scheme: Scheme | None = None  # None is the method's first
    pretrain_on: str | None = None  # another dataset, for transfer
    on_spare: bool = False  # for tuning: the labelled nodes in no split take the place of the test nodes
    seeds: int = 3
    control_seeds: int | None = None  # fewer for the untrained encoder, where scoring is slow
    miss: str = ""  # the cause, if it falls more than 1.0 short or does not beat its untrained control

    def __post_init__(self) -> None:
        if self.published is not None and not self.source:
            raise ValueError(f"the published figure for {self.dataset} needs its source")


def citation_rows(
    cora: float | None = None,
    citeseer: float | None = None,
    pubmed: float | None = None,
    misses: Mapping[str, str] | None = None,
    *,
    source: str = SURVEY,
    seeds: int = 3,
    **shared: Any,
) -> list[Row]:
    """Cora and Citeseer, and Pubmed if it has a published figure. `misses` are by dataset."""
    figures = [("cora", cora, seeds), ("citeseer", citeseer, seeds)] + [("pubmed", pubmed, 3)] * bool(pubmed)
    return [
        Row(name, figure, source if figure else "", seeds=count, miss=(misses or {}).get(name, ""), **shared)
        for name, figure, count in figures
    ]


def default_rows(misses: Mapping[str, str] | None = None) -> list[Row]:
    """Whether a node method beats its untrained control with no preset."""
    return [
        Row(name, preset=None, seeds=1, miss=(misses or {}).get(name, ""))
        for name in ("cora", "citeseer", "amazon-photo")
    ]


def anomaly_rows(misses: Mapping[str, str] | None = None) -> list[Row]:
    return [
        Row(name, protocol=ANOMALIES, miss=(misses or {}).get(name, ""))
        for name in ("cora-anomaly", "citeseer-anomaly")
    ]


def scripted_methods() -> list[str]:
    scripts = (Path(__file__).parents[1] / "reproduce").glob("[!_]*.py")
    return sorted(script.stem.replace("_", "-") for script in scripts)


def rows_of(method: str) -> list[Row]:
    if method not in scripted_methods():
        raise unknown("reproduction script", method, scripted_methods())
    return import_module(f"benchmarks.reproduce.{method.replace('-', '_')}").ROWS
