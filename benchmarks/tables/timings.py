"""A results file as it stands, with a sentence on what it adds up to."""

from collections.abc import Sequence

from benchmarks.speed import same_work, to_accuracy
from benchmarks.tables.markdown import Record, distinct, table

MOST_GROWTH = 12


def section(records: Sequence[Record]) -> str:
    shown = [{name.replace("_", " "): cell for name, cell in r.items() if name != "machine"} for r in records]
    summaries = {"pyg_ms": same_work.summary, "times_sooner": to_accuracy.summary, "growth": _growth}
    notes = [summary(records) for column, summary in summaries.items() if column in records[0]]
    notes += [f"Machine: {distinct(r['machine'] for r in records)}."] if "machine" in records[0] else []
    return f"{table(shown)}\n\n{' '.join(notes)}".strip()


def _growth(records: Sequence[Record]) -> str:
    steep = [f"`{next(iter(r.values()))}`" for r in records if float(r["growth"]) > MOST_GROWTH]
    linear = f"{len(records) - len(steep)} of the {len(records)} cost at most {MOST_GROWTH} times as much"
    return f"{linear} on the larger input." + (f" The others are {', '.join(steep)}." if steep else "")
