"""`auto`: the best model that a time budget finds."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from dglssl.api.judges import ByEffectiveRank, ByValidation
from dglssl.api.loading import load
from dglssl.api.search import Search
from dglssl.api.shortlist import shortlist
from dglssl.data import Data, Split, as_data, split_of
from dglssl.errors import DglsslError, check_option_names
from dglssl.model import Model
from dglssl.model.fitting import has_labels
from dglssl.training.ranks import require_one_rank

OPTIONS = ("seed", "device", "progress")


def auto(data: Any, minutes: float = 5, methods: Iterable[str] | None = None, **options: Any) -> Model:
    """The fitted model that suits the data best. Its `reason` says what was tried, and why it won.

    With labels it chooses on validation rows, among methods, controls, schemes and smoothing, and never sees
    a test label. Without, it takes the embedding of the highest effective rank. `methods` replaces the
    shortlist, and the options are `seed`, `device` and `progress`. The first method and the raw features
    always finish, even past the budget.
    """
    require_one_rank("auto")
    check_option_names(options, OPTIONS, " for auto")
    if not (isinstance(minutes, Real) and minutes > 0):
        raise DglsslError(f"minutes is the time that auto may take, so more than 0, not {minutes!r}")
    data = as_data(data).without_missing()
    if data.series is not None:
        raise DglsslError(f"auto does not forecast; for a series, use {' or '.join(shortlist(data))}")
    names = list(shortlist(data) if methods is None else [methods] if isinstance(methods, str) else methods)
    if not names:
        raise DglsslError("auto needs at least one method; leave them out for a shortlist")
    if not all(isinstance(name, str) for name in names):
        raise DglsslError("auto takes methods by name, and sets their options; compare takes models too")
    infos = [load(name, None, **options).info for name in names]
    for info in infos:
        info.check_input(data)
    names = [info.name for info in infos]  # in one spelling

    if has_labels(data) and len(split_of(data).valid):
        search = Search(ByValidation(data), options, minutes)
        search.with_labels(names)
        return search.winner()
    search = Search(ByEffectiveRank(data), options, minutes)
    search.without_labels(names)
    model = search.winner()
    return model.fit_classifier(data) if has_labels(data) else model


def on_all_labels(chosen: Model, data: Data) -> None:
    """Teaches a model from `auto` the labels that were held out, which leaves none to score it on."""
    if chosen.scheme == "frozen":
        chosen.fit_classifier(data, all_labels=True)
        return
    smoothing, split = chosen.smoothing, split_of(data)
    wider = Split(np.union1d(split.train, split.test), split.valid, split.test[:0])
    chosen.fit(replace(data, split=wider), chosen.scheme)  # the validation rows still pick the epoch
    if smoothing:
        chosen.smooth(data, like=smoothing)
