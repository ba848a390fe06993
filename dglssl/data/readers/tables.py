"""Opens a table, whichever way it is stored."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from dglssl.data.readers.delimited import parse_text
from dglssl.data.readers.names import folded
from dglssl.data.readers.opening import parsing, read_bytes, read_text, suffix
from dglssl.data.readers.table import Table
from dglssl.errors import DglsslError

_OTHER_FORMATS = {".json", ".jsonl", ".xml", ".html", ".xls", ".ods", ".npy", ".npz", ".mat", ".pkl", ".pt"}


def open_table(path: Path, known_names: Collection[str]) -> Table:
    form = suffix(path)
    if form in _OTHER_FORMATS:
        raise DglsslError(f"{path}: {form} files are not read; save the table as CSV, .xlsx or .parquet")
    if form in (".parquet", ".pq"):
        with parsing(path, "Parquet"):
            return Table.from_frame(pd.read_parquet(io.BytesIO(read_bytes(path))), str(path))
    if form in (".xlsx", ".xlsm"):
        return open_workbook(path, known_names)
    return parse_text(read_text(path), str(path), known_names)


def open_workbook(path: Path, known_names: Collection[str], most_rows: int | None = None) -> Table:
    """The sheet is written out as text, so that titles, headers and empty rows are treated as in CSV."""
    from openpyxl import load_workbook

    with parsing(path, "an Excel workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        book = load_workbook(io.BytesIO(read_bytes(path)), read_only=True, data_only=True)
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        texts = {sheet.title: _as_csv(sheet, most_rows) for sheet in visible}
    tables = {
        title: parse_text(text, str(path), known_names, unit="row", separator=",")
        for title, text in texts.items()
        if text.strip(",\n")
    }
    if not tables:
        raise DglsslError(f"{path}: the workbook is empty")
    title = max(tables, key=lambda title: len(set(map(folded, tables[title].first_row())) & set(known_names)))
    if len(tables) > 1:
        tables[title].notes.append(f"{path}: read sheet {title!r}, one of {len(tables)}")
    return tables[title]


def _as_csv(sheet: Any, most_rows: int | None) -> str:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the sheet short
    rows = [[_shown(cell) for cell in row] for row in islice(sheet.iter_rows(), most_rows)]
    width = max(map(len, rows), default=0)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))  # 7, shown as 007
    return re.sub(r"[\r\n]+", " ", str(cell.value))  # a row stays one line, and so keeps its number
