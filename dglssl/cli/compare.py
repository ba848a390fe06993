"""`dglssl compare`."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from dglssl import datasets
from dglssl.api import load
from dglssl.api.comparing import comparison
from dglssl.api.shortlist import shortlist
from dglssl.cli.output import say, show_table, working
from dglssl.cli.reading import read, show_summary
from dglssl.cli.request import CompareRequest
from dglssl.cli.settings import parse_settings
from dglssl.cli.steps import with_none_as_name, with_usable_split
from dglssl.data import Data, FeatureSchema
from dglssl.errors import DglsslError
from dglssl.report.comparison import COLUMNS, Entry
from dglssl.report.tables import write_table
from dglssl.report.verdict import comparison_verdict, figures


def run(request: CompareRequest) -> None:
    if request.code:
        _import(request.code)
    data = _data(request)
    show_summary(request, data, FeatureSchema.fit(data.without_missing().unlabelled()).describe())
    methods = request.method and [name.strip() for names in request.method for name in names.split(",")]
    infos = [load(name).info for name in methods or shortlist(data)]
    options = with_none_as_name(parse_settings(request.set or ()), infos)
    found = comparison(
        data, methods, request.seeds, request.protocol, request.report, not request.fresh, options, _announce
    )
    if (score := found.score) is None:
        raise DglsslError(f"nothing could be scored: {found.entries[0].error}")
    say(
        f"{score.metric}{'' if score.higher_is_better else ' (lower is better)'}; split: {score.split}",
        "bold",
    )
    scored = [entry for entry in found.ranking if entry.runs]
    show_table(
        ("", *COLUMNS), [(entry.name + " (control)" * entry.control, *figures(entry)) for entry in scored]
    )
    say(comparison_verdict(found))
    if request.output:
        table = found.table()
        write_table(request.output, table.index, table, "method")
    for path in filter(None, (request.output, request.report)):
        say(f"Wrote {path}", "bold")


def _import(file: Path) -> None:
    """As a module that stays, since a method's annotations and source are looked up there."""
    spec = spec_from_file_location("own_methods", file.expanduser())
    if spec is None or spec.loader is None:
        raise DglsslError(f"{file}: --code takes a Python file, whose name ends in .py")
    sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])


def _data(request: CompareRequest) -> Data:
    if not request.names_a_dataset:
        return with_usable_split(read(request, None))
    if request.reading:
        raise DglsslError(f"{request.edges} is no file, and a benchmark takes no options for reading")
    with working(f"loading {request.edges}"):
        return datasets.load(str(request.edges))


def _announce(entry: Entry) -> None:
    say(f"  {entry.name} failed: {entry.error}" if entry.error else f"  {entry.name} is done")
