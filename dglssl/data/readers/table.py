"""`Table`: named columns that know where each of their cells came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dglssl.data.readers.names import folded
from dglssl.errors import DglsslError, argument, listing, unknown

Column = str | int  # a name, a position from 1, a negative position from the end, or "last"


def is_position(column: Column) -> bool:
    return re.fullmatch(r"-?\d+|last", str(column).strip().casefold()) is not None


def is_text(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def mask(flags: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(flags.fill_null(False))


@dataclass(eq=False)
class Table:
    origin: str
    names: list[str]
    columns: list[pa.ChunkedArray]  # empty cells are null
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    headed: bool = True  # or else the names only count the columns
    separator: str | None = None
    decimal: str | None = None  # as the user gave it
    notes: list[str] = field(default_factory=list)
    integer_names: dict[int, int] = field(default_factory=dict)  # a DataFrame's; they win over positions

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, origin: str) -> Table:
        """An index that is more than a row count becomes the first column."""
        if not frame.index.equals(pd.RangeIndex(len(frame))) or frame.index.name is not None:
            levels = [name or "" for name in frame.index.names]
            if not any(name in frame.columns for name in levels):
                frame = frame.reset_index(names=levels, allow_duplicates=True)
        columns = [_arrow(cells) for _, cells in frame.items()]
        integers = {name: index for index, name in enumerate(frame.columns) if isinstance(name, int)}
        headed = list(integers) != list(range(len(columns)))
        names = [str(name).strip() for name in frame.columns]
        return cls(origin, names, columns, headed=headed, integer_names=integers)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def head(self, rows: int) -> Table:
        return replace(self, columns=[cells[:rows] for cells in self.columns])

    def first_row(self) -> list[str]:
        return [cells[0].as_py() or "" for cells in self.columns]

    def error(self, cause: str, row: int | None = None) -> DglsslError:
        return DglsslError(f"{self.origin}{'' if row is None else ', ' + self.place(int(row))}: {cause}")

    def refuse(self, bad: np.ndarray, column: int, cause: str) -> None:
        """Raises for the first of the marked cells, if there is any."""
        if bad.any():
            row = int(bad.argmax())
            cell = self.columns[column][row].as_py()
            found = "is empty" if cell is None else f"has {cell!r:.60}"
            raise self.error(f"{self.describe(column)} {found}; {cause}", row)

    def row_quoted_in(self, message: str, column: int) -> int | None:
        """The first row whose cell a message from elsewhere quotes."""
        cells = self.columns[column]
        quoted = re.findall(r"'([^']*)'", message)[1:]  # the first is the column's name
        found = mask(pc.is_in(cells, pa.array(quoted, cells.type))) if is_text(cells) else np.zeros(0, bool)
        return int(found.argmax()) if found.any() else None

    def describe(self, column: int) -> str:
        name = self.names[column]
        return f"column {name!r}" if name and (self.headed or self.integer_names) else f"column {column + 1}"

    def note_roles(self, roles: Iterable[tuple[str, int | None]]) -> None:
        """Records what each column was taken for."""
        used = [f"{role.replace('_', ' ')} is {self.describe(at)}" for role, at in roles if at is not None]
        self.notes += [f"{self.origin}: {listing(used)}"] if used else []

    @cached_property
    def folded_names(self) -> list[str]:
        return [folded(name) for name in self.names]

    def find(self, column: Column, option: str) -> int:
        """The index of the column that the user named for an option."""
        asked = str(column).strip()
        if isinstance(column, int) and column in self.integer_names:
            return self.integer_names[column]
        if isinstance(column, str):
            for names, name in ((self.names, asked), (self.folded_names, folded(asked))):
                if name in names:
                    return self._only(names, name)
        if is_position(column):
            position = -1 if asked.casefold() == "last" else int(asked)
            if not 0 < abs(position) <= len(self.names):
                raise self.error(
                    f"{argument(option, column)}, but the columns count from 1 to {len(self.names)}"
                )
            return position - 1 if position > 0 else len(self.names) + position
        if not self.headed:
            raise self.error(
                f"no header row names a column {column!r}; give {argument(option)} as a position "
                f"from 1 to {len(self.names)}, or as 'last'"
            )
        raise unknown(f"{option} column", column, self.names, f" in {self.origin}")

    def roles(self, **columns: Column | None) -> dict[str, int]:
        """The index for each option that the user gave."""
        found: dict[int, str] = {}
        for option, column in columns.items():
            if (
                column is not None
                and (other := found.setdefault(self.find(column, option), option)) != option
            ):
                raise self.error(f"{argument(other)} and {argument(option)} name the same column, {column!r}")
        return {option: index for index, option in found.items()}

    def usual(self, names: Iterable[str], taken: Collection[int] = ()) -> int | None:
        """The index of the column with the first of these names that is there."""
        free = ["" if index in taken else name for index, name in enumerate(self.folded_names)]
        return next((self._only(free, name) for name in names if name in free), None)

    def _only(self, names: list[str], name: str) -> int:
        found = [index for index, other in enumerate(names) if other == name]
        if len(found) > 1:
            raise self.error(
                f"columns {listing(index + 1 for index in found)} are all named {self.names[found[0]]!r}; "
                "rename them, or give one by its position"
            )
        return found[0]

    def keys(self, column: int, what: str) -> pa.ChunkedArray:
        """A column in which each cell names something, as text or as int64."""
        cells = self.columns[column]
        if cells.null_count:
            self.refuse(mask(cells.is_null()), column, f"every row needs {what}")
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
            values = np.asarray(cells)
            if (np.abs(values) < 2**63).all() and (values % 1 == 0).all():
                return cells.cast(pa.int64(), safe=False)
        if pa.types.is_nested(cells.type):
            raise self.error(f"{self.describe(column)} holds lists; every row needs {what}")
        return cells.cast(pa.string())

    def categories(self, column: int, what: str) -> pd.Categorical:
        """Sorted, so that the order of rows does not matter. Another letter case is the same category."""
        coded = self.keys(column, what).cast(pa.string()).combine_chunks().dictionary_encode()
        found = coded.dictionary.to_pylist()
        spelling: dict[str, str] = {}
        for index in np.argsort(-np.bincount(coded.indices, minlength=len(found)), kind="stable"):
            spelling.setdefault(found[index].casefold(), found[index])
        return pd.Categorical([spelling[name.casefold()] for name in found]).take(np.asarray(coded.indices))


def numbered(count: int) -> list[str]:
    return [f"column {position + 1}" for position in range(count)]


def without_blanks(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text with the spaces around it removed, and null where nothing is left."""
    cells = pc.utf8_trim_whitespace(cells)
    blank = pc.equal(cells, "")
    return pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells


def _arrow(cells: pd.Series) -> pa.ChunkedArray:
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):  # mixed types, or one that Arrow lacks
        array = pa.array(cells.astype(object).map(str, na_action="ignore"), from_pandas=True)
    array = array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
    return without_blanks(array) if is_text(array) else array
