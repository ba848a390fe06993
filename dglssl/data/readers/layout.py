"""How a text table is laid out: its separator, its comments and the line on which it starts."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from dglssl.data.readers.names import INCONCLUSIVE, folded

COMMENT = r"[#%]+(\s|$)|```"  # "#python" can be an id; "# python" cannot
_SEPARATORS = "\t;,|"  # of two that fit equally the earlier wins: "a;b;1,5" has a decimal comma
_SAMPLE_ROWS = 100
_TITLE_ROWS = 30


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]


def lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    """The rows that hold something, comments among them. A quote that is not closed raises `csv.Error`."""
    reader = csv.reader(lines(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise csv.Error(line) from error


def is_comment(cells: list[str], separator: str, width: int) -> bool:
    free_form = separator == " " or len(cells) != width
    return bool(re.match("[#%]|```" if free_form else COMMENT, cells[0]))


def find_separator(text: str, known_names: Collection[str]) -> str:
    """The one that gives most rows the same width. A space stands for any run of spaces and tabs."""
    content = (line.strip(" \n") for line in lines(text) if line.strip() and not re.match(COMMENT, line))
    head = list(islice(content, _SAMPLE_ROWS))
    if not head:
        return ","
    sample = "\n".join(head)
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    if all(re.fullmatch(r"([^\s,]+ +){2}\d+(,\d+)?", line) for line in head):
        return " "  # the commas are decimal
    best = max(fits, key=fits.__getitem__)
    if best != "\t" and fits[best] > 0:
        return best
    if fits[best] == 0 and folded(head[0]) in known_names:
        return ","  # one column, whose cells may have spaces
    return " " if _fit(sample.replace("\t", " "), " ") > fits[best] else best


def _fit(sample: str, separator: str) -> float:
    """The share of rows with the commonest width; 0 if the separator only turns up here and there."""
    widths = [len(row.cells) for row in rows(sample, separator)]
    split = [width for width in widths if width > 1]
    if not split or 2 * len(split) < len(widths) - widths.index(split[0]):
        return 0
    return Counter(split).most_common(1)[0][1] / len(widths)


def find_start(text: str, separator: str, known_names: Collection[str]) -> Row | None:
    """The table's first row, below any comments and title."""
    head: list[Row] = []
    above = None
    for row in rows(text, separator):
        if not is_comment(row.cells, separator, len(row.cells)):
            names = above and not head and _commented_names(above, len(row.cells), known_names, separator)
            if above and names:
                return Row(above.line, names)
            head.append(row)
        if len(head) == _SAMPLE_ROWS:
            break
        above = row
    if not head:
        return None
    width = Counter(len(row.cells) for row in reversed(head)).most_common(1)[0][0]
    head = [row for row in head if not is_comment(row.cells, separator, width)] or head
    usual_filled = Counter(_filled(row) for row in reversed(head)).most_common(1)[0][0]

    only_titles_above = True
    for row in head[:_TITLE_ROWS]:
        known = len({folded(cell) for cell in row.cells}.intersection(known_names) - INCONCLUSIVE)
        fits = len(row.cells) == width and _filled(row) >= min(usual_filled, 2)
        if known >= 2 or (known and fits and only_titles_above):
            return row
        only_titles_above &= _filled(row) < usual_filled or len(row.cells) != width or _is_caption(row)
    # Without familiar names to go by, only what cannot be a row of the table is passed over.
    return next((row for row in head if not (_is_caption(row) and width > 1)), head[0])


def _commented_names(
    comment: Row, width: int, known_names: Collection[str], separator: str
) -> list[str] | None:
    """The names in a header that is written as a comment, `# source target`, or looks like one: `#,name`."""
    first = comment.cells[0].lstrip("#% ")
    names = [first, *comment.cells[1:]] if first or len(comment.cells) == width else comment.cells[1:]
    known = [name for name in map(folded, names) if name in known_names]
    enough = 1 if separator != " " and comment.cells[0] == "#" else 2
    return names if len(names) == width and (len(known) >= enough or "id" in known) else None


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_caption(row: Row) -> bool:
    """`Links in March`, or `Exported:,2024-03-01`."""
    return row.cells[0].endswith(":") or (_filled(row) == 1 and " " in row.cells[0])
