"""Opens the user's files, and says what was found in them."""

import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dglssl.cli.output import say, working
from dglssl.cli.source import Source
from dglssl.data import Data, Labels, read_graph, read_graphs
from dglssl.data.labels import TooFewLabelsError
from dglssl.data.readers.collection import InvalidMoleculeWarning, is_tu_set
from dglssl.data.readers.graph import MEAN_EDGES
from dglssl.data.readers.molecule_files import holds_molecules
from dglssl.data.readers.networks import is_network
from dglssl.errors import DglsslError, arguments_spelled, counted, listing
from dglssl.model import Model
from dglssl.model.classifier import same_label

_NEGATIONS = {"weight": "--unweighted", "directed": "--undirected"}
_OF_MOLECULES = ("label", "task", "smiles", "id", "split", "header", "decimal")


def read(request: Source, saved: Model | None) -> Data:
    path, arguments = request.edges.expanduser(), request.reading
    if is_tu_set(path):
        if arguments:
            option = _as_option(next(iter(arguments)))
            raise DglsslError(f"{path}: a TU set has its own nodes and labels, and takes no {option}")
        with working(f"reading {path}"):
            return read_graphs(path)
    remembered = _remembered(request, saved) if saved else {}
    as_edges = any(name in arguments or name in remembered for name in MEAN_EDGES)
    as_molecules = any(name in arguments for name in ("label", "id", "split"))  # no edge table has these
    if request.smiles is not None or holds_molecules(path, as_edges, as_molecules):
        if of_edges := [name for name in arguments if name not in _OF_MOLECULES]:
            option = _as_option(of_edges[0], False if arguments[of_edges[0]] is False else None)
            raise DglsslError(f"{path}: a file of molecules takes no {option}")
        with working(f"reading {path}"), arguments_spelled(_as_option), warnings.catch_warnings():
            warnings.simplefilter("ignore", InvalidMoleculeWarning)  # the summary names them
            return _read_for(saved, read_graphs, path, arguments)
    if remembered:
        options = " ".join(_as_option(name, value) for name, value in remembered.items())
        say(f"Reading as the model's own files were read: {options}")
        arguments |= remembered
    with working(f"reading {path}"), arguments_spelled(_as_option):
        return _read_for(saved, read_graph, path, arguments)


def _remembered(request: Source, saved: Model) -> dict[str, Any]:
    """The model's options that the command line leaves open, less those of a node table that is not there."""
    has_nodes = request.nodes or is_network(request.edges)
    settled = {*request.reading, *(() if has_nodes else ("id", "node_header"))}
    return {name: value for name, value in saved.reading.items() if name not in settled}


def _read_for(
    saved: Model | None, reader: Callable[..., Data], path: Path, arguments: dict[str, Any]
) -> Data:
    """This week's values of a label do not change what kind it is, and it may have none yet."""
    if saved is None:
        return reader(path, **arguments)
    try:
        data = reader(path, **arguments)
    except TooFewLabelsError:
        unlabelled = {name: value for name, value in arguments.items() if name not in ("label", "task")}
        return reader(path, **unlabelled)
    task, labels = None if "task" in arguments else saved.task, data.labels
    if task and labels and same_label(task, labels.task) and _other_task(labels) == task.kind:
        return reader(path, **arguments, task=task.kind)
    return data


def show_summary(request: Source, data: Data, features: list[str]) -> None:
    graph, node, edge = ("molecule", "atom", "bond") if data.has_molecules else ("graph", "node", "edge")
    sizes = [counted(len(data), graph)] if data.kind == "collection" else []
    sizes += [counted(data.num_nodes, node), counted(data.num_edges, edge)]
    kind = "" if data.kind in ("graph", "collection") else f" ({data.kind})"
    say(f"Read {', '.join(sizes)}{kind}", "bold")
    for line in (*data.notes, *features, *([_describe_labels(data.labels)] if data.labels else [])):
        say(f"  {line}")
    takes_task = (data.kind != "collection" or data.has_molecules) and not request.task
    two_classes = data.labels and data.labels.task.kind == "classes" and len(data.labels.task.outputs) == 2
    if data.labels and takes_task and not two_classes and (other := _other_task(data.labels)):
        meant = "quantities" if other == "numbers" else "codes of classes"
        say(f"  if the label's values are {meant}, give --task {other}")


def _describe_labels(labels: Labels) -> str:
    task, known = labels.task, labels.known
    if task.kind == "classes":
        counts = Counter(labels.values[known].tolist()).most_common()
        what = f"{len(counts):,} classes: " + listing((f"{task.outputs[c]} ({n:,})" for c, n in counts), 7)
    else:
        what = "a quantity" if task.kind == "numbers" else f"{len(task.outputs):,} yes-or-no answers"
    return f"label {task.name}, known for {known.sum():,} of {len(known):,} rows, is {what}"


def _other_task(labels: Labels) -> str | None:
    """The task that the same values could stand for: whole numbers may be classes, and classes numbers."""
    if labels.task.kind == "numbers":
        whole = labels.values.shape[1] == 1 and not (labels.values[labels.known] % 1).any()
        return "classes" if whole else None
    numeric = not np.isnan(pd.to_numeric(list(map(str, labels.task.outputs)), errors="coerce")).any()
    return "numbers" if labels.task.kind == "classes" and numeric else None


def _as_option(name: str, value: object = None) -> str:
    """An argument of `read_graph` as it is typed on the command line."""
    words = name.replace("_", "-")
    if name == "metapaths":
        paths = value if isinstance(value, tuple) else ()
        return " ".join(_as_option("metapath", "-".join(path)) for path in paths) or "--metapath"
    if value is False:
        return _NEGATIONS.get(name, f"--no-{words}")
    return f"--{words}" if value is None or value is True else f"--{words} {value!r}"
