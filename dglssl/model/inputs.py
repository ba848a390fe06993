"""From `Data` to a `Batch`, the same way for the training graph and for every later one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from dglssl.batch import Batch
from dglssl.data import Data, FeatureSchema, Matrix, OneHot
from dglssl.errors import DglsslError, listing, unknown
from dglssl.evaluation.embeddings import for_kernels
from dglssl.kernels import Features, OneHotRows, Pattern, SparseMatrix, StoredFeatures
from dglssl.registry import MethodInfo
from dglssl.schema import Schema
from dglssl.structure.metapaths import derived_metapaths


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a model remembers about its training data's form."""

    schema: Schema
    columns: FeatureSchema | None  # None if the method reads no features
    weight_unit: float  # the mean edge weight, which a self-loop's weight of one is measured against
    known_ids: pd.Index | None  # as text, if the method has a vector for each training node only
    reading: Mapping[str, Any] = field(default_factory=dict)  # options of `read_graph`

    @classmethod
    def fit(cls, data: Data, info: MethodInfo) -> Inputs:
        columns = FeatureSchema.fit(data) if info.uses_features else None
        edges = data.edges
        schema = Schema(
            kind=data.kind,
            features=0 if columns is None else columns.width,
            nodes=data.num_nodes,
            edge_features=0 if edges.features is None else edges.features.shape[1],
            node_types=_names(data.node_types),
            edge_types=_names(edges.types),
            target_type=data.target_type,
            metapaths=data.metapaths or derived_metapaths(data),
            channels=0 if data.series is None else data.series.shape[2],
            molecules=data.has_molecules,
        )
        weight_unit = (
            float(edges.weights.mean(dtype=float)) if edges.weights is not None and len(edges) else 1.0
        )
        known_ids = None if info.inductive else data.node_ids.astype(str)
        return cls(schema, columns, weight_unit, known_ids, reading_of(data))

    def batch(self, data: Data, feature_scale: float, largest_copy: float = math.inf) -> Batch:
        """All of the data, on the CPU, without its labels. Features past `largest_copy` cells stay put."""
        if data.kind != self.schema.kind and self.columns is not None:
            raise DglsslError(
                f"the model was fitted on {self.schema.kind} data, but {data.name} is {data.kind} data"
            )
        if self.schema.molecules and not data.has_molecules:
            raise DglsslError(f"the model was fitted on molecules, but {data.name} has no atoms and bonds")
        count, edges = data.num_nodes, data.edges
        ends = torch.from_numpy(edges.target), torch.from_numpy(edges.source)
        pattern = Pattern(*ends, (count, count), not (edges.source == edges.target).any(), not data.directed)
        weights = None if edges.weights is None else torch.from_numpy(edges.weights / self.weight_unit)
        node_data = {
            "types": _codes(data.node_types, self.schema.node_types, "node type"),
            "slots": self._slots(data),
            "atoms": _columns(data.features),
        }
        edge_data = {
            "types": _codes(edges.types, self.schema.edge_types, "edge type"),
            "features": torch.tensor(edges.features).float()
            if isinstance(edges.features, np.ndarray)
            else None,
            "bonds": _columns(edges.features),
            "times": None if edges.times is None else torch.tensor(edges.times),
        }
        many = data.offsets is not None
        return Batch(
            data=data.unlabelled(),
            adjacency=SparseMatrix(pattern, weights),
            features=self._features(data, feature_scale, largest_copy),
            nodes=torch.arange(count),
            counted=None if many or len(data) == count else torch.arange(len(data)),
            graph_of=None
            if data.offsets is None
            else torch.repeat_interleave(torch.tensor(np.diff(data.offsets))),
            graphs=torch.arange(len(data)) if many else None,
            node_data={name: values for name, values in node_data.items() if values is not None},
            edge_data={name: values for name, values in edge_data.items() if values is not None},
        )

    def edge_type_codes(self, data: Data, codes: np.ndarray | None) -> Tensor | None:
        """Codes into the data's edge types, as codes into the schema's."""
        if codes is None or data.edges.types is None:
            return None
        types = pd.Categorical.from_codes(codes, dtype=data.edges.types.dtype)
        return _codes(types, self.schema.edge_types, "edge type")

    def _features(self, data: Data, scale: float, largest_copy: float) -> Features:
        if self.columns is None:
            return torch.empty(data.num_nodes, 0)
        if isinstance(data.features, OneHot) and (value := self.columns.atom_value):
            return OneHotRows(torch.from_numpy(data.features.columns), self.columns.width, value * scale)
        if isinstance(data.features, np.ndarray) and data.features.size > largest_copy:
            shape, read = (data.num_nodes, self.columns.width), self.columns.reader(data)
            return StoredFeatures(lambda rows: _scaled(read(rows), scale), shape, torch.device("cpu"))
        return for_kernels(_scaled(self.columns.encode(data), scale))

    def _slots(self, data: Data) -> Tensor | None:
        """Each node's row in the method's lookup tables."""
        if self.known_ids is None:
            return None
        slots = self.known_ids.get_indexer(data.node_ids.astype(str))
        if (slots < 0).any():
            raise DglsslError(
                "this method learns a vector for each training node, so it cannot embed new ones "
                f"({listing(data.node_ids[slots < 0], 3)}); fit it again, or use an inductive method"
            )
        return torch.from_numpy(slots)


def reading_of(data: Data) -> dict[str, Any]:
    """A graph object was not read from files, but its direction holds for them too."""
    return dict(data.reading) | ({"directed": True} if data.directed else {})


def _columns(features: object) -> Tensor | None:
    return torch.from_numpy(features.columns) if isinstance(features, OneHot) else None


def _scaled(encoded: Matrix, scale: float) -> Matrix:
    encoded *= scale
    return encoded


def _names(types: pd.Categorical | None) -> tuple[str, ...]:
    return () if types is None else tuple(map(str, types.categories))


def _codes(types: pd.Categorical | None, known: tuple[str, ...], what: str) -> Tensor | None:
    if types is None or not known:
        return None
    codes = pd.Index(known).get_indexer(_names(types))[types.codes]
    if (codes < 0).any():
        raise unknown(what, types[codes.argmin()], known, " for this model")
    return torch.from_numpy(codes)
