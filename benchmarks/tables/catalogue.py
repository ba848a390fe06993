"""The list of methods, and each family's page."""

import inspect
from pathlib import Path

import dglssl
from benchmarks.tables.markdown import distinct, table
from benchmarks.tables.scores import records_of, tally
from dglssl import Method, MethodInfo


def zoo() -> list[MethodInfo]:
    """Without the methods that a test or a user has registered."""
    return [info for info in dglssl.methods() if info.method.__module__.startswith("dglssl.zoo.")]


def index() -> str:
    lines = [
        {
            "Method": f"[`{info.name}`](methods/{info.family}.md#{info.name})",
            "Family": info.family,
            "Idea": info.summary,
            "Data": "molecules" if info.needs_molecules else ", ".join(info.inputs),
            "Schemes": ", ".join(info.schemes),
        }
        for info in sorted(zoo(), key=lambda info: info.family)
    ]
    return table(lines)


def family(name: str) -> str:
    return "\n\n".join(_page(info) for info in zoo() if info.family == name)


def _page(info: MethodInfo) -> str:
    source, shared = "/".join(Path(inspect.getfile(info.method)).parts[-3:]), vars(Method.Config())
    own = {name: value for name, value in info.options.items() if (name, value) not in shared.items()}
    facts = {
        "Paper": str(info.paper or ""),
        "Code": f"[{source}](../../{source})",
        "Own options and defaults": ", ".join(f"`{name}={value!r}`" for name, value in own.items()),
        "Presets": ", ".join(f"`{name}`" for name in info.method.presets),
        "Scores": _scores(info),
    }
    listed = "\n".join(f"- {title}: {text}" for title, text in facts.items() if text)
    return f"## {info.name}\n\n{info.description}\n\n{listed}"


def _scores(info: MethodInfo) -> str:
    if info.needs_molecules:
        return "[bace, bbbp](../molecules.md#measured-scores)"
    records = records_of(info.name)
    datasets = distinct((record["dataset"] for record in records), ", ")
    published = f". {tally(records)}" if any(record["published"] for record in records) else ""
    return datasets and f"[{datasets}](../results.md#scores){published}"
