"""What the columns of a table of molecules mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from dglssl.data.container import Data
from dglssl.data.labels import FEW_CLASSES, Labels, TaskChoice
from dglssl.data.molecules import collection_of_molecules, parse_molecules
from dglssl.data.readers import names
from dglssl.data.readers.arguments import names_among
from dglssl.data.readers.header import settle_molecule_header
from dglssl.data.readers.molecule_files import SAMPLE_ROWS, looks_like_smiles, open_smiles
from dglssl.data.readers.node_table import label_column, labels_in, split_from, split_parts
from dglssl.data.readers.opening import stem, suffix
from dglssl.data.readers.sdf import SDF_SUFFIXES, open_sdf
from dglssl.data.readers.table import Column, Table, is_text
from dglssl.data.scaffolds import scaffold_split
from dglssl.errors import argument, listing

NAMED_AT_MOST = 10
MARKED = "marked as missing"


def read_molecules(
    source: Path | pd.DataFrame,
    labels: Sequence[Column] = (),
    task: TaskChoice | None = None,
    smiles: Column | None = None,
    id: Column | None = None,
    split: Column | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    cache: Path | None = None,
) -> Data:
    table, records = _opened(source, names_among(smiles, id, split, *labels), bool(labels or split), header)
    table = replace(table, decimal=decimal)
    if not len(table):
        raise table.error("there are no molecules")
    if records and smiles is not None:
        raise table.error(f"an SDF file holds its own structures, and takes no {argument('smiles')}")
    targets = list(dict.fromkeys(table.find(label, "label") for label in labels))
    roles = table.roles(smiles=smiles, split=split)
    if not records and smiles is None:
        roles["smiles"] = _find_smiles(table)
    if roles.get("smiles") in targets:
        raise table.error(f"{table.describe(roles['smiles'])} cannot be both the SMILES and the label")
    parts, split_columns = split_parts(table, roles.get("split"), {*roles.values(), *targets})
    id_column = _find_id(table, {*roles.values(), *targets}) if id is None else table.find(id, "id")
    values = pd.DataFrame({table.names[index]: label_column(table, index) for index in targets})

    texts = records or _texts(table, roles["smiles"])
    parsed = parse_molecules(
        texts, "molfile" if records else "smiles", bool(targets) and parts is None, cache
    )
    unread, ids = parsed.sizes == 0, parsed.smiles if records else texts
    if id_column is not None:
        ids = [given or other for given, other in zip(_texts(table, id_column), ids, strict=True)]
    shown = ids if records else texts
    if unread.all():
        raise table.error(f"no molecule can be read, such as {shown[0]!r:.60}", 0)
    name = stem(source) if isinstance(source, Path) else "molecules"
    data = collection_of_molecules(parsed, pd.Index(ids), name)

    used = [("SMILES", roles.get("smiles")), ("id", id_column), *(("label", index) for index in targets)]
    table.note_roles([*used, *(("split", index) for index in split_columns)])
    notes = list(table.notes)
    notes += [_unread_note(table, np.flatnonzero(unread), shown)] if unread.any() else []
    if targets:
        data = replace(data, labels=_labels(table, values[~unread].reindex(values.index), task))
    if parts is not None:
        data = replace(data, split=split_from(np.where(unread, -1, parts)))
    elif data.labels:
        data = replace(data, split=scaffold_split(parsed.scaffolds, data.labels))
        notes += [] if data.split else ["there are too few scaffolds to split by, so the split is random"]
    return replace(data, notes=tuple(notes))


def _opened(
    source: Path | pd.DataFrame, asked: Sequence[str], more_columns: bool, header: bool | None
) -> tuple[Table, list[str]]:
    """The table below any header, and an SDF file's records."""
    if isinstance(source, pd.DataFrame):
        return Table.from_frame(source, "the table"), []
    if suffix(source) in SDF_SUFFIXES:
        return open_sdf(source)
    table = open_smiles(source, frozenset((*names.SMILES, *names.MOLECULE_ID, *asked)), more_columns)
    return settle_molecule_header(table, header, asked), []


def _find_smiles(table: Table) -> int:
    """The column with the usual name, or else the only one that holds SMILES."""
    if (usual := table.usual(["smiles"])) is not None:
        return usual
    counts = np.array(
        [
            sum(looks_like_smiles(cell or "") for cell in cells[:SAMPLE_ROWS].to_pylist())
            if is_text(cells)
            else 0
            for cells in table.columns
        ]
    )
    likely = np.flatnonzero(2 * counts > counts.max()).tolist()
    if len(likely) == 1:
        return likely[0]
    if not likely and (usual := table.usual(names.SMILES) if table.headed else 0) is not None:
        return usual
    found = f"{listing(map(table.describe, likely))} all hold" if likely else "no column holds"
    raise table.error(f"{found} SMILES; name one with {argument('smiles')}")


def _find_id(table: Table, taken: set[int]) -> int | None:
    free = [i for i, cells in enumerate(table.columns) if i not in taken and cells.null_count < len(cells)]
    usual = [index for name in names.MOLECULE_ID for index in free if table.folded_names[index] == name]
    coded = [index for index in free if re.search(r"([_ ](?i:id)|[a-zA-Z]ID)$", table.names[index])]
    for index in [*usual, *coded] if table.headed else free[:1]:
        if (index in usual and table.folded_names[index] != "title") or _tells_rows_apart(table, index):
            return index
    return None


def _tells_rows_apart(table: Table, column: int) -> bool:
    """Unlike a label of 0 and 1, an assay's one `target_id`, or a drawing program's title "NoName"."""
    filled = list(filter(None, _texts(table, column)))
    return len(set(filled)) >= min(len(filled), 3)


def _texts(table: Table, column: int) -> list[str]:
    if pa.types.is_nested(table.columns[column].type):
        raise table.error(f"{table.describe(column)} holds lists, not text")
    return table.columns[column].cast(pa.string()).fill_null("").to_pylist()


def _labels(table: Table, values: pd.DataFrame, task: TaskChoice | None) -> Labels:
    labels = labels_in(table, values, task)
    if task is None and labels.task.kind == "classes" and _are_measurements(labels.task.outputs):
        labels = labels_in(table, values, "numbers")
    # Actives are rare and shift between scaffolds, so accuracy would say little.
    two_classes = labels.task.kind == "classes" and len(labels.task.outputs) == 2
    return replace(labels, scored_by="ROC-AUC" if two_classes else None)


def _are_measurements(classes: Sequence[object]) -> bool:
    """An assay often has many entries such as ">10", which must not make a class of every number."""
    numbers = pd.to_numeric(pd.Series(classes, dtype=object), errors="coerce").dropna()
    mostly = len(classes) / 2 < len(numbers) < len(classes)
    return mostly and bool(len(numbers) > FEW_CLASSES or (numbers % 1).any())


def _unread_note(table: Table, rows: np.ndarray, texts: Sequence[str]) -> str:
    def named(row: int) -> str:
        place = table.place(row)
        place = f"row {row + 1} ({place})" if place.startswith("line") else place
        return f"{place} {texts[row]!r:.60}"

    rest = f" and {len(rows) - NAMED_AT_MOST:,} more" if len(rows) > NAMED_AT_MOST else ""
    what = "1 invalid molecule is" if len(rows) == 1 else f"{len(rows):,} invalid molecules are"
    first = listing(map(named, rows[:NAMED_AT_MOST].tolist()))
    return f"{table.origin}: {what} {MARKED}: {first}{rest}"
