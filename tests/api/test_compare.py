from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

import dglssl
from dglssl import DglsslError
from dglssl.api.contest import Contest
from dglssl.api.journal import code_of
from dglssl.api.shortlist import shortlist
from dglssl.data import Labels, Split, Task
from dglssl.data.given_edges import GivenEdgeSplit
from dglssl.model import Model
from tests import graphs

DATA = graphs.graph()
SMALL = {"hidden": 16, "epochs": 2, "device": "cpu"}
CONTROLS = {"raw features", "untrained encoder", "label propagation", "supervised"}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_each_row_is_what_the_method_scores_alone_beside_the_controls():
    table = dglssl.compare(DATA, ["dgi", "gae"], seeds=2, **SMALL)
    assert set(table.index[table.control]) == CONTROLS and set(table.index[~table.control]) == {"dgi", "gae"}
    alone = [dglssl.evaluate(dglssl.load("gae", seed=s, **SMALL).fit(DATA).embed(DATA), DATA) for s in (0, 1)]
    assert table.loc["gae", "mean"] == pytest.approx(np.mean([score.mean for score in alone]))
    assert table.loc["gae", "validation"] == pytest.approx(np.mean([score.validation for score in alone]))
    assert table["mean"].is_monotonic_decreasing and (table.seconds > 0).all()


def test_a_failure_is_a_row_and_a_users_method_is_one_too(own_methods):
    @dglssl.register("broken")
    class Broken(dglssl.Method):
        def loss(self, batch):
            return 1 / 0

    own = dglssl.load("gae", lr=0.1)
    table = dglssl.compare(DATA, {"mine": "broken", "typed": "heco", "fast": own}, seeds=1, **SMALL)
    assert table.loc["mine", "error"] == "ZeroDivisionError: division by zero"
    assert "heco takes heterogeneous" in table.loc["typed", "error"]
    assert list(table.index[-2:]) == ["mine", "typed"] and table.loc["fast", "seeds"] == 1
    assert own.scheme is None


def cut_at(border):
    return replace(DATA, split=Split(np.arange(border), np.arange(border, 36), np.arange(36, 48)))


def holding_out(arcs):
    return replace(DATA.unlabelled(), held_out=GivenEdgeSplit(DATA.edges.take(arcs)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (DATA, DATA),
        (DATA, replace(DATA, features=DATA.features + 1)),
        (cut_at(12), cut_at(24)),
        (holding_out(np.arange(9)), holding_out(np.arange(9, 18))),
    ],
    ids=["same", "features", "split", "held-out links"],
)
def test_an_interrupted_comparison_resumes_unless_the_data_changed(before, after, monkeypatch, tmp_path):
    changed = after is not before
    fitted, run = [], Contest.run

    def watched(contest, model, drawn):
        fitted.append(model.info.name)
        if len(fitted) == 2:
            raise KeyboardInterrupt
        return run(contest, model, drawn)

    monkeypatch.setattr(Contest, "run", watched)
    with pytest.raises(KeyboardInterrupt):
        dglssl.compare(before, ["gae", "dgi"], seeds=1, **SMALL)
    assert not dglssl.compare(after, ["gae", "dgi"], seeds=1, **SMALL)["mean"].isna().any()
    assert fitted[2] == ("gae" if changed else "dgi")
    assert len(list(tmp_path.rglob("*.json"))) == changed


def test_a_method_whose_code_is_in_no_file_never_resumes():
    method = type("Typed", (dglssl.Method,), {"__module__": "a notebook"})
    typed = Model(replace(dglssl.load("dgi").info, method=method), {})
    assert code_of(typed) != code_of(typed)
    both = dglssl.load("dgi+gae")
    assert code_of(both) == code_of(both) and "class GAE" in code_of(both)


def test_rows_of_one_method_are_named_by_their_options_and_share_the_seed(monkeypatch):
    seeds, run = set(), Contest.run
    monkeypatch.setattr(Contest, "run", lambda c, m, drawn: seeds.add(m.config.seed) or run(c, m, drawn))
    table = dglssl.compare(DATA, [dglssl.load("gae", layers=1), "gae"], seeds=1, seed=7, **SMALL)
    assert set(table.index[~table.control]) == {"gae (layers=1)", "gae"} and seeds == {7}


def test_typed_links_get_methods_and_controls_that_can_score_them():
    table = dglssl.compare(graphs.OF_KIND["heterogeneous"]().unlabelled(), seeds=1, **SMALL)
    assert len(table) == 3 and not "".join(table.error)


def test_labels_that_leave_no_test_row_are_refused():
    data = replace(DATA, labels=DATA.labels.only(np.array([0])), split=None)
    with pytest.raises(DglsslError, match="no labelled row to test on"):
        dglssl.compare(data, ["gae"], seeds=1, **SMALL)


def test_without_labels_it_scores_held_out_links():
    data = graphs.graph(120).unlabelled()
    train, held_out = dglssl.split_edges(data)
    table = dglssl.compare(data, ["gae"], seeds=1, **SMALL)
    assert table.loc["gae", "mean"] == dglssl.load("gae", **SMALL).fit(train).score(held_out).mean


@pytest.mark.parametrize("kind", graphs.OF_KIND)
def test_the_shortlist_suits_each_kind_of_data(kind):
    data = graphs.spatio_temporal(steps=130) if kind == "spatio-temporal" else graphs.OF_KIND[kind]()
    table = dglssl.compare(data, seeds=1, **SMALL)
    assert set(shortlist(data)) < set(table.index) and not "".join(table.error)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href", "onerror")]

    def handle_data(self, text):
        self.text += text


def test_the_report_stands_alone_and_users_text_stays_text(tmp_path):
    name = '<script>alert("$x^$")</script>" onerror="x'
    labels = Labels(Task("classes", (name, "b", "c"), name), DATA.labels.values)
    data = replace(DATA, name=name, labels=labels)
    dglssl.compare(data, {name: "gae", "other": "heco"}, seeds=1, report=tmp_path / "report.html", **SMALL)
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert "script" not in page.tags and page.text.count(name) >= 4
    assert len(page.sources) == 4 and all(source.startswith("data:image/png") for source in page.sources)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["grase"]}, "did you mean 'grace'"),
        ({"methods": ["auto"]}, "chooses one"),
        ({"methods": []}, "at least one"),
        ({"epoch": 3}, "did you mean 'epochs'"),
        ({"seeds": 0}, "1 or more"),
        ({"protocol": "linar"}, "did you mean 'linear'"),
        ({"report": "report.pdf"}, ".html"),
    ],
)
def test_a_slip_is_refused_before_any_training(arguments, message):
    with pytest.raises(DglsslError, match=message):
        dglssl.compare(DATA, **arguments)


def test_a_method_that_prefers_labels_sees_none_when_it_is_probed(own_methods):
    @dglssl.register("eager", schemes=("joint", "frozen"))
    class Eager(dglssl.Method):
        def loss(self, batch):
            assert batch.training_labels is None
            return self.encoder(batch).sum()

    assert not "".join(dglssl.compare(DATA, ["eager"], seeds=1, protocol="clustering", **SMALL).error)
