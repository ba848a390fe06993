"""What every part of a feature vector implements, and the nodes that it reads."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from dglssl.data.container import Data, Matrix
from dglssl.data.features.cells import folded, numbers_of
from dglssl.data.one_hot import OneHot
from dglssl.errors import DglsslError, counted, listing

Columns = list[str] | np.ndarray  # headers of a table, or positions in a matrix
CHUNK_CELLS = 2**22  # how much is made dense in float64 at a time


@dataclass(frozen=True, eq=False)
class Nodes:
    """Some of a graph's nodes: all, those of one type, a sample, or those of a batch."""

    data: Data
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def sample(self, most: int) -> Nodes:
        if len(self) <= most:
            return self
        return replace(self, rows=np.sort(np.random.default_rng(0).choice(self.rows, most, replace=False)))

    @cached_property
    def features(self) -> Any:
        """Their rows of the table or matrix."""
        features = self.data.features
        assert features is not None
        if isinstance(features, OneHot):
            return features[self.rows].tocsr()
        if len(self) == self.data.num_nodes and (np.diff(self.rows) > 0).all():
            return features
        return features.iloc[self.rows] if isinstance(features, pd.DataFrame) else features[self.rows]

    def column(self, header: str) -> pd.Series:
        """The table's column of this name, in any letter case."""
        matches = self._positions.get(folded(header), [])
        if len(matches) > 1:
            matches = [at for at in matches if str(self.features.columns[at]) == header] or matches
        if len(matches) > 1:
            raise DglsslError(f"{self.data.name} has several columns named {header!r}")
        if not matches:
            raise DglsslError(
                f"{self.data.name} has no column {header!r}, which the model was fitted on; "
                f"it has {listing(self.features.columns)} (a label is never a feature)"
            )
        return self.features.iloc[:, matches[0]]

    def dense(self, columns: Columns) -> np.ndarray:
        if isinstance(self.features, pd.DataFrame):
            return np.array([numbers_of(self.column(header)) for header in columns]).T
        chosen = self.features[:, columns]
        return (chosen if isinstance(chosen, np.ndarray) else chosen.toarray()).astype(np.float64)

    def sparse(self, columns: Columns) -> csr_array:
        """A float32 copy, made without a dense copy of the whole."""
        if isinstance(self.features, pd.DataFrame | np.ndarray):
            parts = [csr_array(self.dense(columns[part]), dtype=np.float32) for part in self.chunks(columns)]
            return hstack(parts, format="csr")
        return csr_array(self.features[:, columns], dtype=np.float32)

    def chunks(self, columns: Columns) -> list[slice]:
        step = max(CHUNK_CELLS // max(len(self), 1), 8)
        return [slice(start, start + step) for start in range(0, len(columns), step)]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, header in enumerate(self.features.columns):
            positions.setdefault(folded(header), []).append(position)
        return positions


class Block(ABC):
    """Some columns of the feature vector. A block is a dataclass whose fields are arrays or JSON values.

    A squared length of 1 is the say that one column of a table has.
    """

    kind: ClassVar[str]  # its name in a saved model

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def encode(self, nodes: Nodes) -> Matrix:
        """A new float32 matrix with a row for each of the nodes."""

    @abstractmethod
    def describe(self) -> tuple[str, Sequence[str]]:
        """A use, and what is put to it."""

    def check(self, nodes: Nodes) -> None:  # noqa: B027
        """Refuses a graph that it cannot encode, where that shows only in all of the block's nodes."""


def names_of(columns: Columns) -> list[str]:
    return columns if isinstance(columns, list) else [counted(len(columns), "column")]


def one_hot(codes: np.ndarray, width: int) -> csr_array:
    """A negative code gives a row of zeros."""
    present = codes >= 0
    starts = np.concatenate([[0], np.cumsum(present)])
    return csr_array((np.ones(starts[-1], np.float32), codes[present], starts), shape=(len(codes), width))


def squared_lengths(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)
    return matrix.astype(np.float64).power(2).sum(axis=1)


def with_length(matrix: Matrix, squared_length: float = 1.0) -> Matrix:
    """Scales each row that is not zero, in place."""
    lengths = squared_lengths(matrix)
    factors = np.sqrt(squared_length / np.where(lengths > 0, lengths, 1))
    if isinstance(matrix, np.ndarray):
        matrix *= factors[:, None]
    else:
        matrix.data *= np.repeat(factors, np.diff(matrix.indptr))
    return matrix
