"""`compare`: several methods and the controls, on the same split, seeds and probe."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from dglssl.api.choosing import OPTIONS as OF_ANY_METHOD
from dglssl.api.contest import Contest
from dglssl.api.control_scores import untrained
from dglssl.api.journal import Journal, code_of
from dglssl.api.loading import load
from dglssl.api.shortlist import shortlist
from dglssl.data import Data, as_data
from dglssl.errors import DglsslError, check_option_names, one_line
from dglssl.evaluation.protocols import ON_HELD_OUT_LINKS
from dglssl.files import PathLike
from dglssl.model import Model
from dglssl.registry import CONTROL
from dglssl.report.comparison import Comparison, Entry, Run
from dglssl.report.files import check_page
from dglssl.training.ranks import require_one_rank

Methods = Iterable[str | Model] | Mapping[str, str | Model]


def compare(
    data: Any,
    methods: Methods | None = None,
    *,
    seeds: int = 3,
    protocol: str | None = None,
    report: PathLike | None = None,
    resume: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """A row for each method and each control, the best first, with its score, time and memory.

    A method is a name, or a model from `load` or `combine` with its own options, and a mapping names them.
    The default is a shortlist that suits the data. `options` go to every method that takes them. Without
    labels, the score is that of held-out links. A method that fails gets a row with its `error`, and the
    same call carries on after an interruption. `report` is the path of an HTML page to write.
    """
    if report is not None:
        check_page(report)
    return comparison(as_data(data), methods, seeds, protocol, report, resume, options).table()


def comparison(
    data: Data,
    methods: Methods | None,
    seeds: int,
    protocol: str | None,
    report: PathLike | None,
    resume: bool,
    options: Mapping[str, Any],
    on_entry: Callable[[Entry], None] = lambda entry: None,
) -> Comparison:
    require_one_rank("compare")
    if not isinstance(seeds, int) or seeds < 1:
        raise DglsslError(f"seeds is how many times each method runs, so 1 or more, not {seeds!r}")
    data = data.without_missing()
    models = _with_options(_named(_shortlist(data, protocol) if methods is None else methods), options)
    contest = Contest.of(data, protocol, models.values(), pictures=report is not None)
    journal = Journal(contest.identity(), resume)
    entrants = [_seeded(name, model, seeds, contest) for name, model in models.items()]
    entrants += [entrant for entrant in _controls(models, seeds, contest) if entrant.name not in models]

    entries = []
    for entrant in entrants:
        entries.append(entrant.entry(journal))
        on_entry(entries[-1])
    found = Comparison(data, entries, contest.drawn)
    if report is not None:
        from dglssl.report.page import write_page

        write_page(found, report)
    journal.close()
    return found


@dataclass(frozen=True)
class _Entrant:
    name: str
    control: bool
    work: Mapping[str, Callable[[], Run]]  # by what decides each run's result

    def entry(self, journal: Journal) -> Entry:
        try:
            return Entry(self.name, self.control, [journal.once(*each) for each in self.work.items()])
        except Exception as error:  # a researcher's own method may raise anything
            return Entry(self.name, self.control, [], one_line(error))


def _seeded(name: str, model: Model, seeds: int, contest: Contest, control: bool = False) -> _Entrant:
    first, code, work = model.config.seed, code_of(model), {}
    for seed in range(first, first + seeds):
        run = Model(model.info, {**model.options, "seed": seed})
        work[f"{name} {run!r} {code}"] = partial(contest.run, run, drawn=seed == first)
    return _Entrant(name, control or model.info.family == CONTROL, work)


def _controls(models: Mapping[str, Model], seeds: int, contest: Contest) -> list[_Entrant]:
    entrants = [_Entrant(name, True, {name: work}) for name, work in contest.baselines().items()]
    able = (m for m in models.values() if "epochs" in m.info.options and m.info.takes(contest.data))
    if first := next((model for model in able if not model.info.needs_labels), None):
        entrants.append(_seeded("untrained encoder", untrained(first), seeds, contest, control=True))
    runtime = {k: v for k, v in next(iter(models.values())).options.items() if k in OF_ANY_METHOD}
    if contest.scores_heads and (supervised := load("supervised", **runtime)).info.takes(contest.data):
        entrants.append(_seeded("supervised", supervised, seeds, contest))
    return entrants


def _shortlist(data: Data, protocol: str | None) -> tuple[str, ...]:
    """Links join nodes of every type, so methods that embed the target type alone cannot score them."""
    on_links = data.labels is None or str(protocol).casefold() in ON_HELD_OUT_LINKS
    return shortlist(replace(data.unlabelled(), target_type=None) if on_links else data)


def _named(methods: Methods) -> dict[str, Model]:
    if isinstance(methods, Mapping):
        named = {str(name): _model(method) for name, method in methods.items()}
    else:
        named, models = {}, list(map(_model, [methods] if isinstance(methods, str | Model) else methods))
        for model in models:
            name = model.info.name
            if model.options and sum(other.info.name == name for other in models) > 1:
                name += f" ({', '.join(f'{key}={value}' for key, value in model.options.items())})"
            named[name] = model
    if not named:
        raise DglsslError("compare needs at least one method; leave them out for a shortlist")
    return named


def _model(method: str | Model) -> Model:
    return method if isinstance(method, Model) else load(method)


def _with_options(models: Mapping[str, Model], options: Mapping[str, Any]) -> dict[str, Model]:
    """A model's own options stand."""
    taken = {name for model in models.values() for name in model.info.options}
    check_option_names(options, taken, " for these methods")
    return {
        name: Model(m.info, {key: options[key] for key in options if key in m.info.options} | m.options)
        for name, m in models.items()
    }
