"""Smoothing a classifier's predictions over the graph, together with the labels that it was taught."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dglssl.data import Data, Labels, Split
from dglssl.evaluation.calibration import calibrated_errors, clearly_less, sharpened
from dglssl.evaluation.metrics import targets_of
from dglssl.evaluation.spreading import spread
from dglssl.model.row_names import id_texts

ONWARD_SHARES = (0.3, 0.6, 0.9)
LABELS_ALONE = 1e-9  # with this trust it is label propagation, wherever a label reaches
TRUSTS = (1.0, 0.1, 0.01, LABELS_ALONE)
LINKS_KEPT = 200


@dataclass(frozen=True, eq=False)
class Smoothing:
    kind: str  # of the task
    onward: float  # the weight of each further step
    trust: float  # the weight of a prediction, where a known label has 1
    sharpness: float
    rows: pd.Index  # the ids, as text, that have a known label
    targets: np.ndarray  # their labels, with a column per output
    links: list[list[str]]  # the sources and targets of some edges, by which it knows the graph again

    @classmethod
    def fit(cls, outputs: np.ndarray, data: Data, labels: Labels, split: Split) -> Smoothing | None:
        """The settings that suit the validation rows, or None if they do not clearly help."""
        best, least = None, (unsmoothed := calibrated_errors(outputs, labels, split.valid)[0])
        known = _known(data, labels, split.train)
        for onward in ONWARD_SHARES:
            for trust in TRUSTS:
                trial = cls(labels.task.kind, onward, trust, 1.0, **known)
                smoothed = trial._averaged(outputs, data, split.train, trial.targets)
                errors, sharpness = calibrated_errors(smoothed, labels, split.valid)
                if errors.mean() < least.mean():
                    best, least = replace(trial, sharpness=sharpness), errors
        return best if clearly_less(least, unsmoothed) else None

    def __call__(self, outputs: np.ndarray, data: Data) -> np.ndarray:
        places = self.places_of(data)
        known = np.flatnonzero(places >= 0)
        smoothed = self._averaged(outputs, data, known, self.targets[places[known]])
        return sharpened(self.kind, smoothed, self.sharpness).astype(np.float32)

    def __str__(self) -> str:
        if self.trust == LABELS_ALONE:
            return "label propagation wherever a label reaches"
        return f"predictions smoothed over the graph (onward {self.onward}, trust {self.trust})"

    def places_of(self, data: Data) -> np.ndarray:
        """Each row's place among the known labels, by id, or -1. In another graph no row has one."""
        return self.rows.get_indexer(id_texts(data.ids)) if self._recognises(data) else np.full(len(data), -1)

    def knowing(self, data: Data, labels: Labels, rows: np.ndarray) -> Smoothing:
        """The same settings, for these labels on this graph."""
        return replace(self, **_known(data, labels, rows))

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = {name: getattr(self, name) for name in ("kind", "onward", "trust", "sharpness", "links")}
        return {**settings, "rows": self.rows.tolist()}, {"targets": np.ascontiguousarray(self.targets)}

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Smoothing:
        rows = pd.Index(settings["rows"], dtype=object)
        return cls(**{**settings, "rows": rows, "targets": arrays["targets"]})

    def _recognises(self, data: Data) -> bool:
        """Two graphs may both number their nodes from 1, but the same pairs are then seldom linked."""
        nodes = id_texts(data.node_ids)
        ends = np.stack([nodes.get_indexer(pd.Index(names, object)) for names in self.links])
        sources, targets = ends[:, (ends >= 0).all(axis=0)]
        return len(sources) > 0 and bool((data.adjacency()[targets, sources] != 0).mean() >= 0.5)

    def _averaged(
        self, outputs: np.ndarray, data: Data, known: np.ndarray, targets: np.ndarray
    ) -> np.ndarray:
        values, weights = outputs.copy(), np.full((len(outputs), 1), self.trust, np.float32)
        values[known], weights[known] = np.where(np.isnan(targets), outputs[known], targets), 1
        return spread(data, values, weights, self.onward)


def _known(data: Data, labels: Labels, rows: np.ndarray) -> dict[str, Any]:
    """What a smoothing remembers of a graph."""
    step = len(data.edges) // LINKS_KEPT + 1
    links = [list(id_texts(data.node_ids[ends[::step]])) for ends in (data.edges.source, data.edges.target)]
    return {"rows": id_texts(data.ids[rows]), "targets": targets_of(labels, rows), "links": links}
