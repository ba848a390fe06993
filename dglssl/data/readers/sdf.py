"""An SDF file as a table of its records' titles and properties."""

import re
from pathlib import Path

import pandas as pd

from dglssl.data.readers.opening import read_text
from dglssl.data.readers.table import Table

SDF_SUFFIXES = (".sdf", ".sd", ".mol")
_COUNTS_LINE = re.compile(r"^[ \d]{6}.* V[23]000 *$", re.MULTILINE)
_PROPERTY = re.compile(r"^>[^\n<]*<([^\n]+)>[^\n]*\n((?:(?!>[^\n]*<)[^\n]*\S[^\n]*\n)*)", re.MULTILINE)


def open_sdf(path: Path) -> tuple[Table, list[str]]:
    """A row for each record, and the records' texts."""
    texts = re.split(r"^\$\$\$\$[ \t]*$\n?", read_text(path) + "\n", flags=re.MULTILINE)
    records = list(map(_with_three_header_lines, texts if texts[-1].strip() else texts[:-1]))
    rows = [{"title": text.partition("\n")[0], **dict(_PROPERTY.findall(text))} for text in records]
    table = Table.from_frame(pd.DataFrame(rows), str(path))
    table.place = lambda row: f"record {row + 1}"
    for row, text in enumerate(records):
        if text.count("\nM  END") > 1:  # RDKit would read the first and drop the rest
            raise table.error("several molecules run together; end each with a line of $$$$", row)
    return table, records


def _with_three_header_lines(record: str) -> str:
    """RDKit counts the lines, so an empty one between records, or a trimmed empty title, would fail it."""
    if not (counts := _COUNTS_LINE.search(record)):
        return record
    above = ["", "", "", *record[: counts.start()].split("\n")[:-1]]
    return "\n".join([*above[-3:], record[counts.start() :]])
