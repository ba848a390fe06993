"""Tells a file of molecules from an edge table, and opens one of SMILES as a table."""

from __future__ import annotations

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from dglssl.data.readers import layout, names
from dglssl.data.readers.networks import is_network
from dglssl.data.readers.opening import read_text, suffix
from dglssl.data.readers.sdf import SDF_SUFFIXES
from dglssl.data.readers.table import Table, numbered
from dglssl.data.readers.tables import open_table, open_workbook
from dglssl.errors import DglsslError

SMILES_SUFFIXES = (".smi", ".smiles", ".ism", ".cxsmiles")
SAMPLE_ROWS = 100
_SAMPLE_BYTES = 1 << 16
_ATOM = r"\[[^\[\]\s]+\]|Br|Cl|[BCNOPSFIbcnops*]"
_LINE = re.compile(r"([^\s,;]+(?: \|[^|]*\|)?)(?:\s+([^\t,;][^\t]*))?")  # SMILES, any CXSMILES part, a name


def looks_like_smiles(cell: str) -> bool:
    """Two atoms or more, with carbon, and rings that close. That tells SMILES from ids, and no more."""
    if not re.fullmatch(rf"(?:{_ATOM})(?:{_ATOM}|[-\d%()=#$:/\\.])+", cell):
        return False
    closed = all(count % 2 == 0 for count in Counter(re.findall(r"\d", re.sub(_ATOM, "", cell))).values())
    return closed and len(re.findall(_ATOM, cell)) > 1 and re.search(r"C|c.*\d", cell) is not None


def holds_molecules(path: Path, meant_as_edges: bool = False, meant_as_molecules: bool = False) -> bool:
    """By its suffix, or by its first rows unless options show that edges are meant."""
    if suffix(path) in (*SDF_SUFFIXES, *SMILES_SUFFIXES):
        return True
    if meant_as_edges or is_network(path) or not path.is_file():  # a pipe can be read only once
        return False
    rows = _first_rows(path)
    if any(len(row) > 2 and row[0].isdigit() and row[-1] in ("V2000", "V3000") for row in rows[:4]):
        raise DglsslError(f"{path} is an SDF file; rename it to end in .sdf")
    counts = [sum(map(looks_like_smiles, row)) for row in rows]
    words = [list(map(names.folded, row)) for row in rows]
    if header := next((row for row in words if any("smiles" in word for word in row)), None):
        # A compound, too, may have a source and a target, but they then come after it.
        before = set(takewhile(lambda word: "smiles" not in word, header))
        edges = _names_ends(header) and not before.isdisjoint(names.SOURCE + names.TARGET)
        return any(counts) and (meant_as_molecules or not edges)
    if any(_names_ends(row) for row, count in zip(words, counts, strict=True) if not count):
        return False
    with_inchi = sum(sum(cell.startswith("InChI=") for cell in row) == 1 for row in rows)
    if not any(counts) and 2 * with_inchi >= len(rows) > 0:
        raise DglsslError(f"{path} gives its molecules as InChI, which is not read; use SMILES or SDF")
    return any(counts) and (all(len(row) == 1 for row in rows) or 2 * counts.count(1) >= len(rows))


def _names_ends(words: Sequence[str]) -> bool:
    return not (set(words).isdisjoint(names.SOURCE) or set(words).isdisjoint(names.TARGET))


def _first_rows(path: Path) -> list[list[str]]:
    """Roughly cut into cells. A file that cannot be opened is left to the reader, which says why."""
    with suppress(OSError, EOFError, zlib.error, pa.ArrowException, StopIteration):
        if suffix(path) in (".parquet", ".pq"):
            head = next(pyarrow.parquet.ParquetFile(path).iter_batches(SAMPLE_ROWS))
            return [head.schema.names, *([str(cell) for cell in row.values()] for row in head.to_pylist())]
        if suffix(path) in (".xlsx", ".xlsm"):
            columns = open_workbook(path, names.SMILES, SAMPLE_ROWS).columns
            return [[str(cell) for cell in row] for row in zip(*columns, strict=True)]
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            text = file.read(_SAMPLE_BYTES).decode("ascii", "ignore").replace("\0", "")
        rows = (re.findall(r'[^\s,;|"]+', line) for line in text.splitlines()[:SAMPLE_ROWS])
        return [row for row in rows if row]
    return []


def open_smiles(path: Path, known_names: Collection[str], more_columns: bool) -> Table:
    """A molecule a line, each with a name that may hold spaces, or else any table."""
    if not more_columns and suffix(path) in (*SMILES_SUFFIXES, "", ".txt", ".csv", ".tsv"):
        numbers, lines = _content(read_text(path), known_names)
        sample = [_LINE.fullmatch(line) for line in lines[:SAMPLE_ROWS]]
        named = sum(bool(found and found[2] and looks_like_smiles(found[1])) for found in sample)
        alone = sum(bool(found and not found[2]) for found in sample)
        if 2 * (named + alone) >= len(sample) > 0 and not _is_tabular(path, lines, known_names):
            return _table_of_lines(str(path), numbers, lines, named > alone)
    return open_table(path, known_names)


def _is_tabular(path: Path, lines: Sequence[str], known_names: Collection[str]) -> bool:
    """Whether its header or its tabs show more columns than a SMILES and a name."""
    words, cells = lines[0].split(), re.split('"?[,;]"?', lines[0])
    return (
        (len(words) > 2 and names.folded(words[0]) in known_names)
        or (len(cells) > 1 and any(names.folded(cell) in names.SMILES for cell in cells))
        or max(line.count("\t") for line in lines[:SAMPLE_ROWS]) > (suffix(path) in SMILES_SUFFIXES)
    )


def _content(text: str, known_names: Collection[str]) -> tuple[list[int], list[str]]:
    """The lines from any header on, without empty ones and comments, and their numbers."""
    lines = [line.strip(' \t\u00a0"') for line in text.split("\n")]
    first = next((at for at, line in enumerate(lines[:SAMPLE_ROWS]) if names.folded(line) in known_names), 0)
    kept = [at for at in range(first, len(lines)) if lines[at] and not re.match(layout.COMMENT, lines[at])]
    return [at + 1 for at in kept], [lines[at] for at in kept]


def _table_of_lines(origin: str, numbers: Sequence[int], lines: Sequence[str], named: bool) -> Table:
    def cells(line: str) -> tuple[str, str | None]:
        found = _LINE.fullmatch(line)
        split = found and (named or not found[2] or looks_like_smiles(found[1]))
        return (found[1], found[2]) if found and split else (line, None)

    columns = [pa.chunked_array([column], pa.string()) for column in zip(*map(cells, lines), strict=True)]
    return Table(origin, numbered(2), columns, lambda row: f"line {numbers[row]}", False, " ")
