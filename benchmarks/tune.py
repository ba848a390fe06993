"""Tries every combination of some options, and prints validation scores alone.

python -m benchmarks.tune grace cora temperature=0.4,0.7 "drop_edges=(0.2,0.4),(0.4,0.4)" --seeds 2
"""

import argparse
import ast
import itertools
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from benchmarks.runner import Row, measure
from benchmarks.runner.command import plain_errors
from benchmarks.runner.measuring import HEAD, measure_on_own_anomalies
from benchmarks.runner.rows import ANOMALIES, rows_of, scripted_methods
from dglssl import DglsslError


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("method")
    parser.add_argument("dataset")
    parser.add_argument("grid", nargs="*", metavar="key=v1,v2")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--protocol", help="default: that of the script's first row on this dataset")
    parser.add_argument("--no-preset", action="store_true", help="start from the default options")
    parser.add_argument("--spare", action="store_true", help="also score the labelled nodes in no split")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_intermixed_args(argv)
    with plain_errors():
        row = find_row(arguments.method, arguments.dataset, arguments.protocol)
        row = replace(row, preset=None) if arguments.no_preset else row
        row = replace(row, on_spare=arguments.spare)
        grid = dict(map(parse_choices, arguments.grid))
        for values in itertools.product(*grid.values()):
            options = dict(zip(grid, values, strict=True))
            outcome = trial(arguments.method, row, arguments.seeds, device=arguments.device, **options)
            print(outcome, *(f"{name}={value!r}" for name, value in options.items()), flush=True)


def find_row(method: str, dataset: str, protocol: str | None) -> Row:
    rows = rows_of(method) if method in scripted_methods() else []
    matches = (row for row in rows if row.dataset == dataset and protocol in (None, row.protocol))
    return next(matches, Row(dataset, protocol=protocol))


def trial(method: str, row: Row, seeds: int, **options: Any) -> str:
    if row.on_spare and row.protocol not in (None, "linear", "clustering", HEAD):
        raise DglsslError(f"the protocol {row.protocol!r} does not score by the split of the nodes")
    scores, seconds, spare = [], [], []
    validate = measure_on_own_anomalies if row.protocol == ANOMALIES else measure
    for seed in range(seeds):
        result = validate(method, row, seed, progress=False, **options)
        if result.validation is None:
            raise DglsslError(f"this protocol has no validation data on {row.dataset}")
        scores.append(result.validation)
        seconds.append(result.seconds)
        spare += [result.test()] if row.on_spare else []
    figures = _summary(scores) + (f", spare {_summary(spare)}" if spare else "")
    return f"validation {result.score.metric} {figures} ({statistics.median(seconds):.1f} s a fit)"


def _summary(scores: Sequence[float]) -> str:
    return f"{statistics.mean(scores):.2f}" + (f" ± {statistics.stdev(scores):.2f}" if scores[1:] else "")


def parse_choices(text: str) -> tuple[str, list[Any]]:
    """From `key=v1,v2`, where a value is a Python literal or a bare word."""
    name, _, values = text.partition("=")
    try:
        choices = _value(ast.parse(f"({values},)", mode="eval").body)
    except (SyntaxError, ValueError):
        raise DglsslError(f"{text!r} is not of the form key=v1,v2") from None
    return name, list(choices)


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Tuple):
        return tuple(map(_value, node.elts))
    return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)


if __name__ == "__main__":
    main()
