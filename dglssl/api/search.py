"""The order in which `auto` tries candidates until its time is up, and which of them wins."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from dglssl.api.candidates import Candidate
from dglssl.api.judges import Judge
from dglssl.api.loading import load
from dglssl.errors import DglsslError, one_line
from dglssl.model import Model
from dglssl.training.deadline import OutOfTimeError, check_deadline, time_limit

FIRST_ROUND = 0.25  # of a method's usual training
FINALISTS = 2
MINUTES_TO_VARY = 2  # a smaller budget ends with the finalists, so that it seldom depends on the clock
PASSES = 2  # over the variations
PARTNERS = 3  # the best methods, which are tried as each other's second pretext task
RAW = Candidate("raw-features")  # smoothed, it is label propagation too


@dataclass(frozen=True, eq=False)
class Trial:
    candidate: Candidate
    model: Model
    evidence: Any
    error: float


@dataclass
class Search:
    judge: Judge
    runtime: Mapping[str, Any]
    minutes: float
    start: float = field(default_factory=time.monotonic)
    trials: list[Trial] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    cut_short: bool = False

    def without_labels(self, names: list[str]) -> None:
        for name in names:
            self._attempt(Candidate(name), timed=bool(self.trials))

    def with_labels(self, names: list[str]) -> None:
        data, (first, *others) = self.judge.data, names
        self._attempt(Candidate(first), timed=False)
        self._attempt(RAW, timed=False)
        if load("supervised").info.takes(data):
            self._attempt(Candidate("supervised"))
        for name in others:
            self._attempt(Candidate(name).trained_for(FIRST_ROUND, data))
        for finalist in self._leaders(others)[:FINALISTS]:
            self._attempt(Candidate(finalist.name))
        if data.kind == "collection" and (leaders := self._leaders(names)):
            self._attempt(replace(leaders[0], scheme="finetune"))
        if self.minutes >= MINUTES_TO_VARY:
            for finalist in self._leaders(names)[:FINALISTS] * PASSES:
                partners = [leader.name for leader in self._leaders(names)[:PARTNERS]]
                self._vary(finalist.name, [name for name in partners if name != finalist.name])

    def winner(self) -> Model:
        """The first candidate stays, unless the best or the raw features are clearly better."""
        if not self.trials:
            raise DglsslError(next(iter(self.failures.values())))
        first, best = self.trials[0], self._ranked()[0]
        rivals = [best, *(trial for trial in self.trials if trial.candidate == RAW)]
        chosen = (
            best if any(self.judge.is_clear(rival.evidence, first.evidence) for rival in rivals) else first
        )
        chosen.model.reason = self._reason(chosen)
        return chosen.model

    def _vary(self, name: str, partners: list[str]) -> None:
        """Tries each change on the method's best trial so far, so that those that help add up."""
        for step in count():
            best = next(trial.candidate for trial in self._ranked() if trial.candidate.builds_on(name))
            changes = best.variations(self.judge.data, partners)
            if self.cut_short or step >= len(changes):
                return
            self._attempt(changes[step])

    def _attempt(self, candidate: Candidate, timed: bool = True) -> None:
        if str(candidate) in self.failures or any(trial.candidate == candidate for trial in self.trials):
            return
        seconds_left = self.start + 60 * self.minutes - time.monotonic()
        try:
            with time_limit(seconds_left if timed else math.inf):
                check_deadline()
                model = candidate.fit(self.judge.data, self.runtime)
            evidence = self.judge.examine(model)
            self.trials.append(Trial(candidate, model, evidence, self.judge.error(evidence)))
        except OutOfTimeError:
            self.cut_short = True
        except Exception as error:  # another candidate may still do
            self.failures[str(candidate)] = one_line(error)

    def _ranked(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: trial.error)

    def _leaders(self, names: list[str]) -> list[Candidate]:
        """The best candidate so far of each of these methods, best first."""
        best: dict[str, Candidate] = {}
        for trial in self._ranked():
            best.setdefault(trial.candidate.name, trial.candidate)
        return [candidate for name, candidate in best.items() if name in names]

    def _reason(self, chosen: Trial) -> str:
        ranked, smoothing = self._ranked(), chosen.model.smoothing
        lines = [
            f"Chose {chosen.candidate}, with {smoothing}." if smoothing else f"Chose {chosen.candidate}."
        ]
        if len(ranked) == 1:
            lines.append("There was no other to compare it with.")
        else:
            standing = "the best" if chosen is ranked[0] else "the first, and the best is not clearly better"
            lines.append(f"Of {len(ranked)} tried, it is {standing} by {self.judge.criterion}:")
            lines += [f"  {trial.candidate}: {self.judge.describe(trial.evidence)}" for trial in ranked]
        lines += [f"  {name} failed: {cause}" for name, cause in self.failures.items()]
        if self.cut_short:
            lines.append("The time ran out before all were tried, so another run may choose otherwise.")
        return "\n".join(lines)
