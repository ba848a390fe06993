"""The loop, on a method whose one weight and scripted losses show exactly what happened."""

import itertools
import math
import sys

import pytest
import torch
from torch import nn

import dglssl
from dglssl import DglsslError
from dglssl.training import schemes
from tests import graphs

DATA = graphs.graph()


class Counter(dglssl.Method):
    """Each step adds one to its weight."""

    script = (0.0,) * 100

    def build(self):
        self.encoder, self.steps = self.make_encoder([2]), nn.Parameter(torch.zeros(()))
        self.losses, self.calls = list(self.script), []

    def loss(self, batch):
        self.calls.append(("loss", len(batch), self.training))
        return self.steps.detach() - self.steps + self.losses.pop(0)

    def objective(self, **changes):
        return super().objective(optimiser=torch.optim.SGD, lr=1.0, **changes)

    def before_epoch(self, whole, progress):
        self.calls.append(("before", progress))

    def after_step(self, progress):
        self.calls.append(("after", self.steps.item()))


@pytest.fixture
def counter(own_methods):
    def load(parts=None, **options):
        dglssl.register("counter")(type("Scripted", (Counter,), parts or {}))
        return dglssl.load("counter", device="cpu", **options)

    return load


def test_the_history_has_each_epochs_mean_loss_and_the_hooks_run_in_order(counter):
    model = counter({"script": [1, 3, 5, 9]}, epochs=2, batch_size=24).fit(DATA)
    history, loss = model.history, ("loss", 24, True)
    assert history[["stage", "epoch", "loss"]].to_numpy().tolist() == [["train", 1, 2], ["train", 2, 7]]
    assert history.validation.isna().all() and (history.seconds > 0).all()
    assert model.method.calls == [
        *[("before", 0.25), loss, ("after", 1), loss, ("after", 2)],
        *[("before", 0.75), loss, ("after", 3), loss, ("after", 4)],
    ]


def test_finetuning_runs_neither_the_pretext_task_nor_its_hooks(counter):
    model = counter(epochs=0).fit(DATA).finetune(DATA, epochs=2)
    assert len(model.history) == 4 and not model.method.calls


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_it_trains_even_where_the_caller_turned_gradients_off(counter, mode):
    with mode():
        assert counter(epochs=2).fit(DATA).method.steps == 2


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_loss_that_is_no_number_names_the_method_and_the_epoch(counter, bad):
    with pytest.raises(DglsslError, match=r"counter: .* at epoch 3"):
        counter({"script": [1, 1, bad, 1]}, epochs=4).fit(DATA)


def test_patience_stops_and_goes_back_to_the_best_epoch(counter):
    model = counter({"script": [5, 6, 3, 4, 4, 0]}, epochs=6, patience=2).fit(DATA)
    assert len(model.history) == 5 and model.method.steps == 3


def test_validation_picks_the_last_of_the_best_epochs(counter, monkeypatch):
    scores = [0.1, 0.9, 0.2, 0.9, 0.3]
    pending = iter(scores)
    monkeypatch.setattr(schemes, "main_metric", lambda *arguments: next(pending))
    model = counter({"script": [50, 40, 30, 20, 10]}, epochs=5).fit(DATA, "joint")
    assert model.history.validation.tolist() == scores and model.method.steps == 4


def test_a_finetuning_stage_that_only_gets_worse_keeps_its_starting_weights(monkeypatch):
    model = dglssl.load("gae", epochs=1, device="cpu").fit(DATA)
    z, falling = model.embed(DATA), itertools.count(0, -1)
    monkeypatch.setattr(schemes, "main_metric", lambda *arguments: next(falling))
    assert model.finetune(DATA, epochs=3).embed(DATA).equal(z) and len(model.history) == 1 + 3 + 3


def test_objectives_take_turns_and_move_only_their_own_parameters(counter):
    def objectives(self):
        def loss(batch):
            return self.steps + self.encoder.layers[0].bias[0]

        return [
            self.objective(loss=loss, parameters=self.encoder.parameters(), repeats=3),
            self.objective(loss=loss, parameters=[self.steps], max_gradient_norm=0.5),
        ]

    model = counter({"objectives": objectives}, epochs=2).fit(DATA)
    assert model.method.steps.item() == pytest.approx(-1, abs=1e-4)
    assert model.history.loss.tolist() == pytest.approx([-3, -6.5], abs=1e-4)


def test_the_cosine_schedule_warms_up_and_dies_away(counter):
    model = counter({"objectives": lambda self: [self.objective(schedule="cosine")]}, epochs=20).fit(DATA)
    rates = torch.tensor([0, *(call[1] for call in model.method.calls if call[0] == "after")]).diff()
    assert rates[:2].tolist() == [0.25, 0.75] and rates[2] > 0.99 and rates[-1] < 0.01
    assert (rates[2:].diff() < 0).all()


def test_the_decay_schedule_starts_at_the_full_rate(counter):
    model = counter({"objectives": lambda self: [self.objective(schedule="decay")]}, epochs=4).fit(DATA)
    rates = torch.tensor([0, *(call[1] for call in model.method.calls if call[0] == "after")]).diff()
    assert rates.tolist() == pytest.approx([0.9619, 0.6913, 0.3087, 0.0381], abs=1e-3)


@pytest.mark.parametrize(
    ("wanted", "terminal", "shown"),
    [(None, False, False), (None, True, True), (True, False, True), (False, True, False)],
)
def test_progress_goes_to_stderr_and_by_default_only_to_a_terminal(
    counter, capsys, monkeypatch, wanted, terminal, shown
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    counter({"script": [2, 1.5]}, epochs=2, progress=wanted).fit(DATA)
    out, err = capsys.readouterr()
    assert not out
    assert all(text in err for text in ("counter: train", "2/2", "1.5000")) if shown else not err
