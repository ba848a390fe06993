"""One table of every reproduction, ranked within each dataset and measure."""

from collections.abc import Sequence

from benchmarks import store
from benchmarks.runner.records import STRUCTURAL, shortfall
from benchmarks.runner.rows import scripted_methods
from benchmarks.tables.markdown import Record, distinct, table

# Their authors' code picks an epoch, a probe or a setting by its test score, which we never do.
SELECTED_ON_TEST = (
    "bigi",
    "cca-ssg",
    "g-bt",
    "gmi",
    "graph-bert",
    "htc",
    "infograph",
    "lcgnn",
    "lnl-gnn",
    "merit",
    "mvmi-ft",
    "sgl",
    "sugar",
)


def records_of(method: str) -> list[dict[str, str]]:
    return store.read_csv(store.RESULTS / f"{method}.csv")


def section() -> str:
    results = {method: records_of(method) for method in scripted_methods()}
    records = sorted((record for found in results.values() for record in found), key=_rank)
    waiting = ", ".join(f"`{method}`" for method, found in results.items() if not found)
    notes = [tally(records), f"Fitted on: {distinct(record['device'] for record in records)}."]
    notes += [f"Not measured yet: {waiting}."] if waiting else []
    return f"{' '.join(notes)}\n\n{table(list(map(_line, records)))}"


def tally(records: Sequence[Record]) -> str:
    published = [record for record in records if record["published"]]
    whole = f"No more than 1.0 below the published figure: {_reached(published)} rows."
    comparable = [record for record in published if record["method"] not in SELECTED_ON_TEST]
    if len(comparable) in (0, len(published)):  # as on one method's page
        return whole
    names = ", ".join(sorted({f"`{record['method']}`" for record in published if record not in comparable}))
    rest = f"Without the methods whose authors' code selects on test labels ({names})"
    return f"{whole} {rest}: {_reached(comparable)}."


def _reached(records: Sequence[Record]) -> str:
    return f"{sum('published' not in shortfall(record) for record in records)} of {len(records)}"


def _rank(record: Record) -> tuple[str, str, str, float]:
    sign = -1 if record["better"] == "higher" else 1
    return record["dataset"], record["metric"], record["split"], sign * float(record["mean"])


def _line(record: Record) -> Record:
    fewer = record["untrained_seeds"] != record["seeds"]
    others = "".join(f" ({name}: {record[name]})" for name in STRUCTURAL if name in record)
    return {
        "Dataset": record["dataset"],
        "Measure": f"{record['metric']}, {record['probe']}, {record['split']}",
        "Method": f"`{record['method']}`",
        "Setting": _setting(record),
        "Seeds": record["seeds"],
        "Ours": record["mean"] + (f" ± {record['std']}" if record["std"] else ""),
        "Published": record["published"] and f"{record['published']} ({record['source']})",
        "Raw features": record["raw_features"] + others,
        "Untrained": record["untrained"] + (f" (seeds: {record['untrained_seeds']})" if fewer else ""),
        "Validation": record["validation"],
        "Fit (s)": record["fit_seconds"],
        "Miss": _miss(record),
    }


def _setting(record: Record) -> str:
    parts = [
        f"preset {record['preset']}" if record["preset"] else "defaults",
        record["options"],
        "" if record["scheme"] == "frozen" else record["scheme"],
        record["pretrained_on"] and f"pre-trained on {record['pretrained_on']}",
    ]
    return ", ".join(filter(None, parts))


def _miss(record: Record) -> str:
    """Every miss shows, whether or not its script gives a cause."""
    fault = shortfall(record)
    return fault and f"**It is {fault}.** {record['miss'] or 'The cause is not known.'}"
