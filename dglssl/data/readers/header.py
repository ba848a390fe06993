"""Whether a text table's first row names its columns or is a row like the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dglssl.data.readers import names
from dglssl.data.readers.molecule_files import looks_like_smiles
from dglssl.data.readers.table import Table, mask
from dglssl.errors import argument, listing

_SAMPLE_ROWS = 200
_SAMPLE_COLUMNS = 30


def settle_edge_header(table: Table, header: bool | None, asked: Sequence[str], nodes: Table | None) -> Table:
    if table.separator is None:
        return table
    if header is None:
        header = _edges_have_header(table, asked, _ids_in(nodes, 1))
    return _settled(table, header, "header", "source and target")


def settle_node_header(
    table: Table, header: bool | None, asked: Sequence[str], ends: list[pa.ChunkedArray]
) -> Table:
    if table.separator is None:
        return table
    if header is None:
        header = _nodes_have_header(table, asked, [cells.cast(pa.string()) for cells in ends])
    return _settled(table, header, "node_header", "id")


def settle_molecule_header(table: Table, header: bool | None, asked: Sequence[str]) -> Table:
    if table.separator is None:
        return table
    if header is None:
        header = _molecules_have_header(table, asked)
    return _settled(table, header, "header", "smiles")


def _edges_have_header(table: Table, asked: Sequence[str], node_ids: list[pa.ChunkedArray]) -> bool | None:
    first = table.first_row()
    found = {names.folded(cell) for cell in first}
    if not first[0] or found & set(asked):
        return True
    if found & set(names.SOURCE) and found & set(names.TARGET):
        return True
    ends = _ids_in(table, 2)
    if any(_occurs(cell, ends + node_ids) for cell in first[:2]):
        return False
    alike, unlike = _likeness(table)
    if unlike and not alike & {0, 1}:
        return True
    if alike:
        return False
    familiar = found & {*names.SOURCE, *names.TARGET, *names.ID} or any(
        found.issuperset(pair) for pair in names.PAIRS
    )
    if familiar or node_ids or asked:
        return True
    return False if len(table) == 1 else None


def _nodes_have_header(table: Table, asked: Sequence[str], edge_ends: list[pa.ChunkedArray]) -> bool | None:
    first = table.first_row()
    found = {names.folded(cell) for cell in first}
    if not first[0] or found & set(asked) or names.folded(first[0]) == "id":
        return True
    if _occurs(first[0], edge_ends):
        return False
    alike, unlike = _likeness(table)
    if found & set(names.ID) or (unlike and 0 not in alike):
        return True
    if 0 in alike:
        return False
    return None if alike else True


def _molecules_have_header(table: Table, asked: Sequence[str]) -> bool | None:
    first = table.first_row()
    found = {names.folded(cell) for cell in first}
    if found & set(asked) or any("smiles" in name for name in found):  # even beside a heading such as CNS
        return True
    if any(map(looks_like_smiles, first)):
        return False
    if found & {*names.SMILES, *names.MOLECULE_ID}:
        return True
    if len(found - {""}) == 1 or table.separator == " ":
        return False  # at worst an unknown heading, which is then reported as an unread molecule
    alike, unlike = _likeness(table)
    return True if unlike and not alike else None


def _settled(table: Table, header: bool | None, option: str, usual: str) -> Table:
    first = table.first_row()
    if header is None:
        raise table.error(
            f"cannot tell whether {listing(map(repr, first), 4)} are column names or data; "
            f"pass {argument(option, True)} or {argument(option, False)}, "
            f"or start the file with a header that has {usual}",
            0,
        )
    if not header:
        return table
    place, columns = table.place, [cells[1:] for cells in table.columns]
    titles = [" ".join(cell.split()) for cell in first]  # a wrapped heading is one name
    table = replace(table, names=titles, columns=columns, headed=True, place=lambda row: place(row + 1))
    again = mask(pc.equal(columns[0], first[0]))
    for name, cells in zip(first[1:], columns[1:], strict=True) if again.any() else ():
        again = again & mask(pc.equal(cells, name))
    if again.any():
        raise table.error(
            "the header is repeated here, as when files are joined; remove it", int(again.argmax())
        )
    return table


def _ids_in(table: Table | None, count: int) -> list[pa.ChunkedArray]:
    """The first columns, as text, without a row that may yet turn out to be a header."""
    if table is None:
        return []
    columns = [cells for cells in table.columns[:count] if not pa.types.is_nested(cells.type)]
    return [
        cells[int(table.separator is not None and not table.headed) :].cast(pa.string()) for cells in columns
    ]


def _occurs(cell: str, columns: list[pa.ChunkedArray]) -> bool:
    return any(pc.index(cells, cell).as_py() >= 0 for cells in columns)


def _likeness(table: Table) -> tuple[set[int], set[int]]:
    """The columns whose first cell looks like one below it, and those where only it lacks digits."""
    alike, unlike = set(), set()
    for index, cells in enumerate(table.columns[:_SAMPLE_COLUMNS]):
        first, *rest = (_shape(cell or "") for cell in cells[:_SAMPLE_ROWS].to_pylist())
        below = set(rest) - {""}
        if first in below or first == "0":
            alike.add(index)
        elif (
            first and below and all("0" in shape for shape in below) and ("0" not in first or below == {"0"})
        ):
            unlike.add(index)
    return alike, unlike


def _shape(cell: str) -> str:
    """The cell with each number in it replaced by 0."""
    return re.sub(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?", "0", cell)
