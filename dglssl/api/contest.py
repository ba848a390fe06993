"""The terms that every row of a comparison is scored on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from dglssl.api.control_scores import raw_features
from dglssl.api.cost import measured
from dglssl.data import Data, HeldOut, split_edges, split_of, split_time
from dglssl.errors import DglsslError
from dglssl.evaluation import (
    Score,
    evaluate,
    label_propagation,
    majority,
    score_links,
    score_outputs,
    score_ranking,
)
from dglssl.evaluation.protocols import ON_HELD_OUT_LINKS, checked_protocol, default_protocol
from dglssl.model import Model
from dglssl.model.digests import fingerprint
from dglssl.model.identity import describe_data
from dglssl.report.comparison import Run
from dglssl.report.layout import drawn_rows, flatten

POINTS = 1000  # in each of a report's many small plots


@dataclass(frozen=True)
class Contest:
    data: Data
    protocol: str
    train: Data  # what is fitted on
    scored: Data | HeldOut
    drawn: np.ndarray  # the rows that a report shows; none if there is no report

    @classmethod
    def of(cls, data: Data, protocol: str | None, models: Iterable[Model], pictures: bool) -> Contest:
        protocol = _protocol(data, models) if protocol is None else checked_protocol(protocol)
        parts: tuple[Data, Data | HeldOut] = (data, data)
        if protocol in ON_HELD_OUT_LINKS:
            parts = split_edges(data)
        elif protocol == "forecasting":
            parts = split_time(data)
        else:
            split = split_of(data)  # says so at once if there are no labels
            if protocol == "linear" and data.labels:  # and this, if the test rows can give no score
                score_outputs(majority(data), data.labels, split.test, split.name, "majority")
        points = POINTS if pictures and data.series is None else 0
        return cls(data, protocol, *parts, drawn_rows(data, points))

    def identity(self) -> tuple[object, ...]:
        """All that decides a run's result, apart from its model."""
        task = self.data.labels and (self.data.labels.task, self.data.labels.scored_by)
        return describe_data(self.data), fingerprint(self.train), task, self.protocol, len(self.drawn)

    @property
    def scores_heads(self) -> bool:
        """Whether the protocol has one split of the labels, which a method may train its own head on."""
        return self.protocol == "linear"

    def run(self, model: Model, drawn: bool) -> Run:
        if model.info.needs_labels and not self.scores_heads:
            raise DglsslError(f"{model.info.name} trains on labels, so it needs the linear protocol's split")
        model = Model(model.info, model.options)  # whose weights are freed with this run
        with measured() as cost:
            model.fit(self.train, None if model.info.needs_labels else "frozen")
            z = model.embed(self.data if self.data.series is not None else self.train)
        if isinstance(self.scored, HeldOut):
            by_protocol = score_ranking if self.protocol == "ranking" else score_links
            score = by_protocol(model.link_scorer(self.scored), self.scored)
        else:
            score = model.score(self.data) if model.info.needs_labels else self._score(z)
        if not (drawn and len(self.drawn)):
            return Run(score, cost.seconds, cost.megabytes)
        history = {name: model.history[name].tolist() for name in ("stage", "loss")}
        return Run(
            score, cost.seconds, cost.megabytes, history, flatten(z.numpy()[self.drawn]).round(3).tolist()
        )

    def baselines(self) -> dict[str, Callable[[], Run]]:
        """The controls that have no encoder, and so no seed."""
        work = {"raw features": self._raw_features}
        if self.scores_heads and self.data.kind != "collection":
            work["label propagation"] = self._label_propagation
        return work

    def _raw_features(self) -> Run:
        with measured() as cost:
            features = raw_features(self.train, every_node=isinstance(self.scored, HeldOut))
        return Run(self._score(features), cost.seconds, cost.megabytes)

    def _label_propagation(self) -> Run:
        assert self.data.labels is not None
        with measured() as cost:
            outputs = label_propagation(self.data)
        split = split_of(self.data)
        score = score_outputs(outputs, self.data.labels, split.test, split.name, "none", split.valid)
        return Run(score, cost.seconds, cost.megabytes)

    def _score(self, z: object) -> Score:
        return evaluate(z, self.scored, self.protocol)


def _protocol(data: Data, models: Iterable[Model]) -> str:
    if data.series is not None:
        return "forecasting"
    if data.labels is not None:
        return "linear" if any(model.info.needs_labels for model in models) else default_protocol(None, data)
    if data.kind == "collection":
        raise DglsslError(
            f"{data.name} has no labels, and a collection has no links to hold out in their place"
        )
    return "links"
