"""A results file as it stands, with a sentence on what it adds up to."""

from collections.abc import Sequence

from benchmarks.speed import growth, same_work, to_accuracy
from benchmarks.tables.markdown import Record, distinct, table


def section(records: Sequence[Record]) -> str:
    shown = [{name.replace("_", " "): cell for name, cell in r.items() if name != "machine"} for r in records]
    summaries = {"pyg_ms": same_work.summary, "times_sooner": to_accuracy.summary, "growth": growth.summary}
    notes = [summary(records) for column, summary in summaries.items() if column in records[0]]
    notes += [f"Machine: {distinct(r['machine'] for r in records)}."] if "machine" in records[0] else []
    return f"{table(shown)}\n\n{' '.join(notes)}".strip()
