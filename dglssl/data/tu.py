"""The TU text format: a collection of graphs as NAME_A.txt and its siblings, in a folder or a zip."""

from __future__ import annotations

import io
import zipfile
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from dglssl.data.container import Data
from dglssl.data.edges import Edges
from dglssl.data.features.block import one_hot
from dglssl.data.labels import Labels, Task
from dglssl.errors import DglsslError, counted, listing
from dglssl.files import PathLike

_EDGES = "_a.txt"
_LARGEST_OWN_COLUMN = 1023


def read_tu(path: PathLike, *, benchmark: bool = False) -> Data:
    """Node features are the one-hot node labels followed by the attributes, and likewise for edges.

    A `benchmark` follows the published protocol: attributes count only where there are no labels.
    """
    files = _Files(Path(path).expanduser())
    owners = files.required("graph_indicator", columns=1)[:, 0]
    ends = files.required("A", columns=2)
    if len(outside := ends[(ends < 1) | (ends > len(owners))]):
        raise files.error("A", f"names node {outside[0]}, but nodes count from 1 to {len(owners)}")
    if len(owners) == 0 or owners.min() < 1:
        raise files.error("graph_indicator", "must give each node's graph, counting from 1")
    source, target = ends.T - 1
    if (crossing := owners[source] != owners[target]).any():
        raise files.error("A", f"joins nodes of two different graphs in row {crossing.argmax() + 1}")

    order = np.argsort(owners, kind="stable")
    position = np.argsort(order)
    graph_ids, sizes = np.unique(owners, return_counts=True)
    features = _features(files, "node", len(owners), benchmark)
    edge_features = _features(files, "edge", len(ends), benchmark)
    dense_edge_features = None if edge_features is None else edge_features.toarray()
    return Data.build(
        pd.Index(order + 1),
        Edges(position[source], position[target], features=dense_edge_features),
        features=None if features is None else features[order],
        labels=_graph_labels(files, graph_ids),
        name=files.name,
        graph_ids=pd.Index(graph_ids),
        offsets=np.concatenate([[0], sizes.cumsum()]),
    )


def _features(files: _Files, owner: str, rows: int, benchmark: bool) -> csr_array | None:
    blocks = []
    if rows and (labels := files.optional(f"{owner}_labels", rows)) is not None:
        for column in labels.T:
            # Where a label is its own column number, two folders agree even if one lacks some labels.
            own = not benchmark and np.isin(column, np.arange(_LARGEST_OWN_COLUMN + 1)).all()
            codes = column.astype(np.int64) if own else np.unique(column, return_inverse=True)[1]
            blocks.append(one_hot(codes, int(codes.max()) + 1))
    wanted = rows and not (benchmark and blocks)
    if wanted and (attributes := files.optional(f"{owner}_attributes", rows)) is not None:
        blocks.append(csr_array(attributes.astype(np.float32)))
    return csr_array(hstack(blocks, format="csr")) if blocks else None


def _graph_labels(files: _Files, graph_ids: np.ndarray) -> Labels | None:
    for part in ("graph_labels", "graph_attributes"):
        if (table := files.optional(part, graph_ids[-1])) is None:
            continue
        table = table[graph_ids - 1]
        if part == "graph_labels" and table.shape[1] == 1 and (table % 1 == 0).all():
            classes, codes = np.unique(table[:, 0].astype(np.int64), return_inverse=True)
            return Labels(Task("classes", tuple(classes.tolist())), codes)
        outputs = tuple(f"target_{column}" for column in range(table.shape[1]))
        yes_or_no = part == "graph_labels" and np.isin(table[~np.isnan(table)], (0, 1)).all()
        return Labels(Task("multilabel" if yes_or_no else "numbers", outputs), table.astype(np.float32))
    return None


class _Files:
    """The tables of one TU set, by the part of their names that follows the set's."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir():
            members = [file.relative_to(path).as_posix() for file in (*path.glob("*"), *path.glob("*/*"))]
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                members = archive.namelist()
        else:
            raise DglsslError(f"{path}: {'not a folder or a zip' if path.exists() else 'no such file'}")
        self.members = {member.casefold(): member for member in members}
        edge_files = [
            member
            for folded, member in self.members.items()
            if folded.endswith(_EDGES) and not PurePosixPath(member).name.startswith(".")
        ]
        if not edge_files:
            raise DglsslError(f"{path}: no file named NAME_A.txt, which holds the edges of a TU set")
        if len(edge_files) > 1:
            raise DglsslError(f"{path}: holds several TU sets ({listing(sorted(edge_files))}); give one")
        self.prefix = edge_files[0][: -len(_EDGES)]
        self.name = PurePosixPath(self.prefix).name

    def error(self, part: str, cause: str) -> DglsslError:
        return DglsslError(f"{self.path}: {self.name}_{part}.txt {cause}")

    def required(self, part: str, columns: int) -> np.ndarray:
        table = self._read(part)
        if table is None:
            raise self.error(part, "is missing")
        if len(table) and (table.shape[1] != columns or (table % 1 != 0).any()):
            raise self.error(part, f"must have {counted(columns, 'whole number')} in each row")
        return table.astype(np.int64).reshape(-1, columns)

    def optional(self, part: str, rows: int) -> np.ndarray | None:
        table = self._read(part)
        if table is not None and len(table) != rows:
            raise self.error(part, f"has {len(table)} rows where {rows} are needed")
        return table

    def _read(self, part: str) -> np.ndarray | None:
        member = self.members.get(f"{self.prefix}_{part}.txt".casefold())
        if member is None:
            return None
        try:
            if self.path.is_dir():
                text = (self.path / member).read_bytes()
            else:
                with zipfile.ZipFile(self.path) as archive:
                    text = archive.read(member)
            spaced = io.BytesIO(text.translate(bytes.maketrans(b",;", b"  ")))
            table = pd.read_csv(spaced, sep=r"\s+", header=None, dtype=np.float64).to_numpy()
        except pd.errors.EmptyDataError:
            return np.empty((0, 1))
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            raise self.error(part, f"is not a table of numbers: {str(error).strip()}") from error
        # An empty cell would shift its neighbours, since any run of separators counts as one.
        if np.isnan(table).any() and b"nan" not in text.lower():
            raise self.error(part, f"lacks a value in row {np.isnan(table).any(axis=1).argmax() + 1}")
        return table
