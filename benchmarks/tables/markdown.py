"""Records as Markdown."""

from collections.abc import Iterable, Mapping, Sequence

Record = Mapping[str, str]


def table(records: Sequence[Record]) -> str:
    lines = [list(records[0]), ["---"] * len(records[0]), *(record.values() for record in records)]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def distinct(values: Iterable[str], separator: str = "; ") -> str:
    return separator.join(dict.fromkeys(filter(None, values)))
