"""Whether what grew too fast goes on doing so, into `results/growth.csv`. It resumes.

python -m benchmarks.speed.growth [NAME ...]

The cases are those of `zoo` and `calls` that did, and the inputs are their larger one and ten times that.
"""

from collections.abc import Mapping, Sequence

from benchmarks import store
from benchmarks.speed import calls, suite, zoo
from benchmarks.speed.inputs import LARGE

MOST_GROWTH = 12


def steep(records: Sequence[Mapping[str, str]]) -> list[str]:
    return [next(iter(record.values())) for record in records if float(record["growth"]) > MOST_GROWTH]


def summary(records: Sequence[Mapping[str, str]]) -> str:
    others = ", ".join(f"`{name}`" for name in steep(records))
    linear = (
        f"{len(records) - len(steep(records))} of the {len(records)} cost at most {MOST_GROWTH} times as much"
    )
    return f"{linear} on the larger input." + (f" The others are {others}." if others else "")


def measure(name: str) -> suite.Record:
    suite_of = calls if name in calls.CALLS | calls.COMMANDS else zoo
    record = suite_of.measure(name, (LARGE, 10 * LARGE))
    small, large = (
        sum(value for column, value in record.items() if column.startswith(size) and column.endswith("ms"))
        for size in ("small", "large")
    )
    return {"case": name, "small_ms": small, "large_ms": large, "growth": record["growth"]}


if __name__ == "__main__":
    tables = (store.read_csv(store.RESULTS / f"{table}-costs.csv") for table in ("zoo", "call"))
    suite.run("growth", [name for records in tables for name in steep(records)], measure, __doc__)
