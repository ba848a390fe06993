"""`Fitted`: a trained method with all that it needs to run on data."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from dglssl.batch import Batch
from dglssl.data import Data
from dglssl.errors import DglsslError
from dglssl.evaluation import DotProduct, Probe
from dglssl.evaluation.missing_links import Decoder
from dglssl.kernels import SparseMatrix
from dglssl.memory import free_memory
from dglssl.method import Method
from dglssl.model.classifier import Classifier
from dglssl.model.inputs import Inputs
from dglssl.model.row_names import row_names
from dglssl.model.smoothing import Smoothing
from dglssl.registry import MethodInfo, Scheme
from dglssl.training.inference import infer
from dglssl.training.position import Epoch
from dglssl.training.runtime import recycled_memory, seeded
from dglssl.training.targets import Targets

PAIRS_AT_ONCE = 65_536
NARROW = 64  # columns
# Training reads each row of features many times; inference needs the room for its outputs.
COPIED_IN_TRAINING = 1 / 3  # of the free memory
COPIED_IN_INFERENCE, DENSE_ON_A_GPU = 50_000_000, 250_000_000  # cells


@dataclass(frozen=True, eq=False)
class Fitted:
    info: MethodInfo
    method: Method
    inputs: Inputs
    device: torch.device
    edges_seen: tuple[str, ...]  # the fingerprint of each graph that it was trained on
    scheme: Scheme = "frozen"
    history: Sequence[Epoch] = ()
    classifier: Classifier | None = None

    def batch(self, data: Data, training: bool, many_passes: bool = False) -> Batch:
        """All of the data, on the device, with what the method prepares for it."""
        self.info.check_input(data)
        config, largest_copy, many_passes = self.method.config, math.inf, many_passes or training
        if data.kind == "graph" and "fanout" not in self.info.ignores and (config.fanout or not many_passes):
            largest_copy = _cells_to_spare(self.device) if many_passes else COPIED_IN_INFERENCE
        whole = self.inputs.batch(data, config.feature_scale, largest_copy).to(self.device)
        if isinstance(whole.features, SparseMatrix) and _faster_dense(whole.features):
            whole = whole.with_features(whole.features.to_dense())
        with torch.no_grad():
            prepared = self.method.train(training).prepare(whole)
        return replace(whole, node_data={**whole.node_data, **prepared}).to(self.device)

    def with_classifier(self, predictor: Probe | Targets, data: Data, taught_rows: np.ndarray) -> Fitted:
        taught = row_names(data, taught_rows)
        if self.classifier and self.scheme != "frozen":  # the earlier labels shaped the encoder
            taught = taught.union(self.classifier.taught)
        return replace(self, classifier=Classifier(predictor, taught))

    def with_smoothing(self, smoothing: Smoothing | None) -> Fitted:
        assert self.classifier is not None
        return replace(self, classifier=replace(self.classifier, smoothing=smoothing))

    def embed(self, data: Data) -> Tensor:
        return self._run(self.method.embed, data)

    def anomaly_scores(self, data: Data) -> Tensor:
        return self._run(self.method.anomaly_scores, data)

    def outputs(self, data: Data) -> np.ndarray:
        """The classifier's probabilities or numbers."""
        assert self.classifier is not None
        predictor, smoothing = self.classifier.predictor, self.classifier.smoothing
        if isinstance(predictor, Probe):
            outputs = predictor(self.embed(data))
        else:
            outputs = predictor.decode(self._run(self.method.outputs, data))
        return smoothing(outputs, data) if smoothing else outputs

    def link_scorer(self, data: Data) -> DotProduct | Decoder:
        """Scores pairs of the data's node positions, with its edge-type codes if it has any."""
        if type(self.method).link_scorer is Method.link_scorer:
            return DotProduct(self._node_vectors(data))
        with seeded(self.method.config.seed, self.device), torch.no_grad():
            score = self.method.link_scorer(self.batch(data, training=False))

        @torch.no_grad()
        def scorer(pairs: np.ndarray, types: np.ndarray | None) -> np.ndarray:
            ends = torch.tensor(pairs, device=self.device).split(PAIRS_AT_ONCE, dim=1)
            codes = self.inputs.edge_type_codes(data, types)
            kinds = [None] * len(ends) if codes is None else codes.to(self.device).split(PAIRS_AT_ONCE)
            with seeded(self.method.config.seed, self.device):
                return torch.cat(list(map(score, ends, kinds))).float().cpu().numpy()

        return Decoder(scorer, lambda: self._node_vectors(data))

    def _node_vectors(self, data: Data) -> np.ndarray:
        """Of every node, whatever its type."""

        def embed(whole: Batch) -> Tensor:
            if _has_partial_views(whole):
                raise DglsslError(
                    f"{self.info.name} embeds {data.target_type} nodes only, so it cannot score their links "
                    "to other types; use gpt-gnn"
                )
            return self.method.embed(replace(whole, counted=None))

        return self._run(embed, data).numpy()

    def _run(self, compute: Callable[[Batch], Tensor], data: Data) -> Tensor:
        with seeded(self.method.config.seed, self.device), recycled_memory():
            result = infer(self.method, compute, self.batch(data, training=False))
        if not result.sum().isfinite():
            raise DglsslError(f"{self.info.name}: the outputs hold NaN or infinite values; try a lower lr")
        return result


def _has_partial_views(whole: Batch) -> bool:
    """Whether the method prepared graphs of only some nodes, such as a target type's meta-path views."""
    parts = (
        part for value in whole.node_data.values() for part in (value if isinstance(value, list) else [value])
    )
    return any(isinstance(part, Batch) and part.num_nodes < whole.num_nodes for part in parts)


def _cells_to_spare(device: torch.device) -> float:
    """For an encoded copy of the features, which changes a step's time and not its result."""
    ranks_here = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return COPIED_IN_TRAINING * min(free_memory() / ranks_here, free_memory(device)) / 4


def _faster_dense(features: SparseMatrix) -> bool:
    """Sparse products pay off for wide features on a CPU, and on a GPU only once memory is at stake."""
    rows, cols = features.shape
    if features.device.type == "cuda":
        return rows * cols <= DENSE_ON_A_GPU
    return cols <= NARROW and rows * cols <= COPIED_IN_INFERENCE
