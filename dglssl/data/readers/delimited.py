"""Text with separators, cut into columns of text."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dglssl.data.readers import layout
from dglssl.data.readers.table import Table, mask, numbered, without_blanks
from dglssl.errors import DglsslError, counted

_SPACES = b" \t\n\xc2\xe2\xe3"  # the last three start the UTF-8 of no-break and other wide spaces
_BLOCK_BYTES = 1 << 22  # no row can be longer


def parse_text(
    text: str, origin: str, known_names: Collection[str], unit: str = "line", separator: str = ""
) -> Table:
    """A table whose first row is still the header, if it has one. Familiar names help to find that row."""
    text = _without_attribute_dicts(text)
    if declared := re.match(r'"?sep=(.)"?\1*\n', text, re.IGNORECASE):  # Excel's way to name the separator
        separator, text = declared[1], text[declared.end() - 1 :]
    separator = separator or layout.find_separator(text, known_names)
    text = _without_padding(text, separator)
    start = layout.find_start(text, separator, known_names)
    if start is None:
        raise DglsslError(f"{origin}: the file has no rows")
    width = len(start.cells)

    def body(strict: bool = False) -> Iterator[layout.Row]:
        for row in layout.rows(text, separator, strict):
            if row.line > start.line and not layout.is_comment(row.cells, separator, width):
                yield row

    def place(row: int) -> str:
        return f"{unit} {next(islice(body(), row - 1, None), start).line if row else start.line}"

    def check_rows() -> None:
        """Finds the line that Arrow stumbled over, or that it swallowed."""
        try:
            for line, cells in body(strict=True):
                if len(cells) != width:
                    raise DglsslError(
                        f"{origin}, {unit} {line}: {counted(len(cells), 'cell')}, but {unit} "
                        f"{start.line} has {width}; fill any gap, and quote text that holds {separator!r}"
                    )
        except csv.Error as error:
            raise DglsslError(
                f"{origin}, {unit} {error}: a quote is not closed where its cell ends"
            ) from None

    above = list(islice(layout.lines(text), start.line - 1 + _height(text, separator, start)))
    try:
        columns = _columns(text, len("".join(above).encode()), separator, width)
    except pa.ArrowInvalid as error:
        check_rows()
        raise DglsslError(f"{origin}: cannot be read as a table: {str(error).splitlines()[0]}") from error
    if '"' in text and ("\n" in "".join(start.cells) or any(_may_hold(cells, b"\n") for cells in columns)):
        check_rows()
    columns = [without_blanks(cells) if _may_hold(cells, _SPACES) else cells for cells in columns]

    columns = [
        pa.chunked_array([pa.array([first or None], pa.string()), *cells.chunks])
        for first, cells in zip(start.cells, _without_empty_rows(columns, separator), strict=True)
    ]
    used = [index for index, cells in enumerate(columns) if cells.null_count < len(cells)]
    columns = columns[used[0] : used[-1] + 1]
    table = Table(origin, numbered(len(columns)), columns, place, headed=False, separator=separator)
    if any(line.strip(f"\n {separator}") for line in above[: start.line - 1]):
        table.notes.append(f"{origin}: the table starts on {unit} {start.line}; what is above it is skipped")
    return table


def _height(text: str, separator: str, start: layout.Row) -> int:
    """How many lines the first row takes up: a quoted cell can hold line breaks."""
    reader = csv.reader(islice(layout.lines(text), start.line - 1, None), delimiter=separator)
    next(reader)
    return reader.line_num


def _without_attribute_dicts(text: str) -> str:
    """networkx ends each line of an edge list with a dict, of which the weight is kept."""
    if not re.match(r"(#.*\n)*[^\s,]+ [^\s,]+ \{('.*)?\}$", text, re.MULTILINE):
        return text
    if "'weight': " in text:
        text = re.sub(r" \{.*'weight': (?:np\.\w+\()?([^,)}]+).*\}$", r" \1", text, flags=re.MULTILINE)
        return re.sub(r" \{.*\}$", " 1", text, flags=re.MULTILINE)
    return re.sub(r" \{.*\}$", "", text, flags=re.MULTILINE)


def _without_padding(text: str, separator: str) -> str:
    """Takes out spaces that Arrow would read as cells or as the start of one. Lines keep their numbers."""
    quoted = r'("[^"\n]*")'
    if separator != " ":
        padded = '"' in text and " " in text and ' "' in text
        return re.sub(rf'{quoted}|(?<![^\n{re.escape(separator)}]) +(?=")', r"\1", text) if padded else text
    text = text.replace("\t", " ").strip(" ")
    if any(padding in text for padding in ("  ", " \n", "\n ", " # ")):
        text = re.sub(rf"{quoted}|^ +| +(?:# .*)?$|(?<= ) +", r"\1", text, flags=re.MULTILINE)
    return text


def _columns(text: str, skip_bytes: int, separator: str, width: int) -> list[pa.ChunkedArray]:
    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        nothing = not row.text.replace(separator, "").strip()
        return "skip" if nothing or layout.is_comment([row.text.strip()], separator, 0) else "error"

    names, content = numbered(width), pa.scalar(text, pa.large_string()).as_buffer()[skip_bytes:]
    if not len(content):
        return [pa.chunked_array([], pa.string())] * width
    as_text = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()),
        null_values=[""],
        strings_can_be_null=True,
        check_utf8=False,
    )

    def read(handler: Callable[[pyarrow.csv.InvalidRow], str] | None) -> list[pa.ChunkedArray]:
        # Arrow's threads are kept from calling into Python, which can hang the process as it exits.
        blocks = pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES, use_threads=not handler)
        dialect = pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values='"' in text, invalid_row_handler=handler
        )
        return list(pyarrow.csv.read_csv(pa.BufferReader(content), blocks, dialect, as_text).columns)

    try:
        return read(None)
    except pa.ArrowInvalid:
        return read(on_other_width)


def _may_hold(cells: pa.ChunkedArray, marks: bytes) -> bool:
    """A look at the raw bytes, which is far quicker than one at each cell."""
    contents = (bytes(chunk.buffers()[2] or b"") for chunk in cells.chunks)
    return any(mark in content for content in contents for mark in marks)


def _without_empty_rows(columns: list[pa.ChunkedArray], separator: str) -> list[pa.ChunkedArray]:
    """Drops rows of bare separators, and comments that happen to be as wide as the table."""
    first = columns[0]
    drop = mask(first.is_null())
    for cells in columns[1:] if drop.any() else ():
        drop = drop & mask(cells.is_null())
    if _may_hold(first, b"#%"):
        drop = drop | mask(
            pc.match_substring_regex(first, "^[#%]" if separator == " " else f"^({layout.COMMENT})")
        )
    return [cells.filter(~drop) for cells in columns] if drop.any() else columns
