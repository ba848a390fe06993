"""The steps that the commands share: getting the data and a model, training, and writing."""

import time
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

from dglssl.api import auto, load, restore
from dglssl.api.choosing import on_all_labels
from dglssl.api.shortlist import shortlist
from dglssl.cli.output import say, working
from dglssl.cli.reading import read, show_summary
from dglssl.cli.request import AUTO_MINUTES, Request
from dglssl.data import Data, FeatureSchema, split_of
from dglssl.data.scaffolds import SCAFFOLD
from dglssl.errors import DglsslError, counted, listing
from dglssl.model import Model
from dglssl.model.storage import RUNTIME_OPTIONS
from dglssl.registry import MethodInfo, Scheme
from dglssl.report.figure import plot
from dglssl.report.tables import write_table
from dglssl.training.ranks import go_on_alone, is_first_rank
from dglssl.training.schemes import Finetuning


def model_and_data(
    request: Request, default: Callable[[Data], tuple[str, dict[str, Any]]] | None = None
) -> tuple[Model, Data]:
    """A model that is named is made first, so that a slip in its options does not wait for a large file."""
    if request.model:
        _dismiss_other_ranks()
    named = None if request.asks_for_auto else request.method
    model = _saved(request) if request.model else _fresh(request, named, {}) if named else None
    data = read(request, model if request.model else None)
    model = model or _fresh(request, *(default(data) if default else (shortlist(data)[0], {})))
    model.info.check_input(data)
    return model, data


def describe(request: Request, model: Model, data: Data) -> None:
    if not is_first_rank():
        return
    if request.model:
        features = model.describe_features()
    elif model.info.uses_features:
        with working("looking at the columns"):
            features = FeatureSchema.fit(data.unlabelled()).describe()
    else:
        features = [f"{model.info.name} uses no features"]
    show_summary(request, data, features)


def has_own_split(data: Data) -> bool:
    """Whether the user set test rows aside, whose labels must then never be learnt from."""
    return data.split is not None and data.split.name != SCAFFOLD


def with_usable_split(data: Data) -> Data:
    """The data's split if it has labels to test on. Otherwise none, and only the labels that it offers."""
    if data.split is None or data.labels is None:
        return data
    split = split_of(data)
    if len(split.test):
        return data
    note = "the split has no labelled test row, so its train and valid rows are split at random"
    offered = data.labels.only(np.concatenate([split.train, split.valid]))
    return replace(data, labels=offered, split=None, notes=(*data.notes, note))


def train(model: Model, data: Data, scheme: Scheme | None = None, checkpoint: Path | None = None) -> None:
    start = time.perf_counter()
    model.fit(data, scheme, checkpoint)
    _dismiss_other_ranks()
    epochs, seconds = counted(len(model.history), "epoch"), time.perf_counter() - start
    say(f"Trained {model.info.name} for {epochs} in {seconds:.1f} s", "bold")


def choose(request: Request, data: Data) -> Model:
    start, minutes = time.perf_counter(), AUTO_MINUTES if request.minutes is None else request.minutes
    model = auto(data, minutes, **request.settings)
    choice, *grounds = model.reason.splitlines()
    say(f"{choice.rstrip('.')}, in {time.perf_counter() - start:.1f} s", "bold")
    for line in grounds:
        say(f"  {line}")
    return model


def teach_all_labels(model: Model, data: Data) -> None:
    if model.reason:
        on_all_labels(model, data)
    else:
        model.fit_classifier(data, all_labels=True)


def write(
    request: Request,
    model: Model,
    data: Data,
    result: np.ndarray | pd.DataFrame,
    noun: str,
    keys: pd.Index | None = None,
) -> None:
    """The first column is the data's ids, or else `keys`, under their own name."""
    ids, name = (data.ids, "id") if keys is None else (keys, str(keys.name))
    quoted = write_table(request.output, ids, result, name)
    say(f"Wrote {counted(len(ids), noun)} to {request.output}", "bold")
    if missing := int(data.missing.sum()):
        say(f"  left blank: {counted(missing, 'invalid molecule')}")
    if quoted:
        say(f"  {counted(quoted, 'cell')} that a spreadsheet would run as a formula got a ' in front")
    if request.save:
        model.save(request.save)
        say(f"Saved the model to {request.save}")
    if request.plot:
        with working("drawing"):
            plot(model, data, request.plot)
        say(f"Drew {request.plot}")


def with_none_as_name(settings: dict[str, Any], methods: Sequence[MethodInfo]) -> dict[str, Any]:
    """In an option such as `activation`, "none" is one of the names, and not the lack of a value."""
    return settings | {
        name: "none"
        for name, value in settings.items()
        if value is None and any(_takes_the_name_none(info, name) for info in methods)
    }


def _takes_the_name_none(info: MethodInfo, option: str) -> bool:
    try:
        info.check({option: "none"})
    except DglsslError:
        return False
    return info.options[option] is not None  # `device` takes any text


def _dismiss_other_ranks() -> None:
    """Under torchrun the ranks share only the training. The first does the rest, controls included."""
    first = is_first_rank()
    go_on_alone()
    if not first:
        raise typer.Exit


def _fresh(request: Request, method: str, usual: dict[str, Any]) -> Model:
    preset = load(method, request.preset) if request.preset else load(method, **usual)
    return Model(preset.info, preset.options | with_none_as_name(request.settings, [preset.info]))


def _saved(request: Request) -> Model:
    assert request.model is not None
    tuning = [field.name for field in fields(Finetuning)] if request.finetunes_saved else []
    allowed, settings = [*RUNTIME_OPTIONS, *tuning], request.settings
    if fixed := [name for name in settings if name not in allowed]:
        raise DglsslError(f"with --model, --set takes only {listing(allowed)}, not {fixed[0]!r}")
    return restore(request.model, **{name: value for name, value in settings.items() if name not in tuning})
