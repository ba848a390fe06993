import shutil
from dataclasses import replace

import numpy as np
import pytest
from filelock import FileLock

import dglssl
from benchmarks import store, tables, tune
from benchmarks.runner import Row, measure, measuring, reproduce
from benchmarks.runner.records import shortfall
from benchmarks.runner.rows import rows_of, scripted_methods
from benchmarks.runner.runs import Run, essential_code
from dglssl.data import Split
from dglssl.datasets.anomalies import with_anomalies
from dglssl.evaluation import anomaly_controls, score_anomalies, score_ranking

pytestmark = pytest.mark.usefixtures("scratch")
QUICK = {"epochs": 2, "hidden": 4}
LINKS = Row("small", protocol="links", options=QUICK, seeds=2)


@pytest.fixture(autouse=True)
def graphs(monkeypatch):
    digits = dglssl.datasets.load("digits")
    rows, edges = np.arange(200), digits.edges
    small = dglssl.Data.build(
        200,
        edges.take((edges.source < 200) & (edges.target < 200)),
        features=digits.features[rows],
        labels=replace(digits.labels, values=digits.labels.values[rows]),
        split=Split(rows[:30], rows[30:90], rows[90:], "by position"),
    )
    series = np.random.default_rng(0).uniform(1, 2, (130, 200, 1)).astype(np.float32)
    graphs = {"digits": digits, "small": small, "series": replace(small, series=series)}
    monkeypatch.setattr(measuring, "dataset", graphs.__getitem__)
    return graphs


@pytest.fixture
def fits(monkeypatch):
    """The data of each fit from now on."""
    seen, fit = [], dglssl.Model.fit
    monkeypatch.setattr(dglssl.Model, "fit", lambda model, *args: seen.append(args[0]) or fit(model, *args))
    return seen


def results(rows, *argv):
    reproduce("gae", rows, argv)
    return store.read_csv(store.RESULTS / "gae.csv")


def test_a_row_holds_what_the_public_interface_measures(graphs):
    data = graphs["small"]
    models = [dglssl.load("gae", **QUICK, seed=seed, device="cpu").fit(data) for seed in (0, 1)]
    scores = [dglssl.evaluate(model.embed(data), data) for model in models]
    controls = [dglssl.controls(model, data) for model in models]
    expected = {
        "mean": np.mean([score.mean for score in scores]),
        "std": np.std([score.mean for score in scores], ddof=1),
        "validation": np.mean([score.validation for score in scores]),
        "raw_features": controls[0]["raw features"].mean,
        "untrained": np.mean([control["untrained encoder"].mean for control in controls]),
    }
    (record,) = results([Row("small", options=QUICK, seeds=2)])
    assert {name: float(record[name]) / 100 for name in expected} == pytest.approx(expected, abs=1e-4)


def test_anomalies_stand_beside_degree_and_features(graphs, fits):
    graphs["small-anomaly"] = data = with_anomalies(graphs["small"], cliques=1)
    reproduce("dominant", [Row("small-anomaly", protocol="anomalies", options=QUICK, seeds=1)], [])
    (record,) = store.read_csv(store.RESULTS / "dominant.csv")
    assert all(fitted.labels is None for fitted in fits)
    own, controls = dglssl.load("dominant", **QUICK).fit(data).anomaly_scores(data), anomaly_controls(data)
    expected = [score_anomalies(own, data), controls["degree"], controls["features alone"]]
    found = [float(record[name]) / 100 for name in ("mean", "degree", "raw_features")]
    assert found == pytest.approx([score.mean for score in expected], abs=1e-4)
    assert f"(degree: {record['degree']})" in tables.section("scores")


def test_a_detector_is_tuned_without_its_benchmark(graphs):
    assert "small-anomaly" not in graphs
    outcome = tune.trial("dominant", Row("small-anomaly", protocol="anomalies"), 1, **QUICK)
    assert outcome.startswith("validation ROC-AUC")


def test_links_are_scored_by_a_model_that_never_saw_them(graphs):
    train, held_out = dglssl.split_edges(graphs["small"], test=0.2)
    model, row = dglssl.load("gae", **QUICK).fit(train), replace(LINKS, split={"test": 0.2})
    assert measure("gae", row).test("AP") == pytest.approx(100 * model.score(held_out).others["AP"])
    ranked = measure("gae", replace(row, protocol="ranking", protocol_options={"k": 3}))
    assert ranked.score.mean == pytest.approx(score_ranking(model.link_scorer(held_out), held_out, 3).mean)


def test_transfer_fits_on_one_graph_and_is_taught_on_the_other(graphs, fits):
    result = measure("gae", Row("small", options=QUICK, scheme="finetune", pretrain_on="digits"))
    assert fits == [graphs["digits"]]
    assert (result.score.probe, result.score.split) == ("finetune head", "by position")


def test_a_joint_row_uses_the_head_and_its_control_a_probe():
    row = Row("small", options=QUICK, scheme="joint")
    assert measure("gae", row).score.probe == "joint head"
    assert measuring.measure_untrained("gae", row).score.probe == "linear probe"


def test_a_series_is_fitted_on_its_training_period_and_its_error_is_no_percentage():
    row = Row("series", protocol="forecasting")
    assert [len(part.series) for part in measuring._parts(row)] == [91, 130]
    raw = measuring.measure_raw(row, row.protocol)
    assert (raw.test(), raw.test("MAPE")) == (raw.score.mean, 100 * raw.score.others["MAPE"])


def test_only_new_work_is_run(fits):
    results([LINKS])
    assert len(fits) == 4
    edited = replace(LINKS, published=99.0, source="a paper", miss="Too short.")
    first, second = results([edited, replace(LINKS, metric="AP")])
    assert (len(fits), first["published"], first["miss"]) == (4, "99.0", "Too short.")
    assert second["mean"] != first["mean"] and second["validation"] == ""
    results([replace(LINKS, options={**QUICK, "epochs": 3})])
    assert len(fits) == 6  # the untrained control has no epochs to change
    results([LINKS], "--fresh")
    assert len(fits) == 10


def test_a_fresh_checkout_keeps_the_figures_that_still_hold():
    rows = [LINKS, replace(LINKS, metric="AP")]
    before = results(rows)
    shutil.rmtree(store.CACHE)
    after = results([replace(rows[0], miss="Why."), replace(rows[1], options={"hidden": 5})], "--report")
    assert after == [{**before[0], "miss": "Why."}]


def test_a_failed_run_fails_the_command_but_not_the_other_rows():
    with pytest.raises(SystemExit, match="runs failed"):
        reproduce("gae", [replace(LINKS, split={"test": 2}), LINKS], [])
    assert len(store.read_csv(store.RESULTS / "gae.csv")) == 1


def test_a_run_that_another_process_has_begun_is_left_to_it(fits):
    run = Run("gae", LINKS, "trained")
    with FileLock(run.file.with_suffix(".lock")):
        assert not run.finish("cpu", wait=False) and not fits
    assert run.finish("cpu", wait=False) and run.result()


def test_a_key_follows_the_code_but_not_its_prose_or_presets():
    source = 'class A:\n """Prose."""\n presets = {"a": 1}\n def loss(self):\n  return 2  # why'
    assert essential_code(source) == essential_code(source.replace("Prose", "Other").replace("1", "3"))
    assert essential_code(source) != essential_code(source.replace("2", "3"))


@pytest.mark.parametrize(
    ("mean", "published", "untrained", "better", "fault"),
    [
        ("79.10", "80.1", "70", "higher", ""),
        ("78.00", "80.1", "70", "higher", "2.1 short of the published figure"),
        ("70.00", "", "70", "higher", "no better than untrained"),
        ("3.00", "5.0", "4", "lower", ""),
        ("7.00", "5.0", "4", "lower", "2.0 short of the published figure and no better than untrained"),
    ],
)
def test_shortfall(mean, published, untrained, better, fault):
    assert (
        shortfall({"mean": mean, "published": published, "untrained": untrained, "better": better}) == fault
    )


def test_the_table_shows_a_miss_and_a_control_with_fewer_seeds():
    (record,) = results([replace(LINKS, published=100.0, source="a paper", control_seeds=1, miss="Tiny.")])
    page = tables.filled("Intro\n<!-- table: scores -->\nstale\n<!-- end -->\n")
    assert f"| {record['mean']} ± {record['std']} | 100.0 (a paper) |" in page and "(seeds: 1)" in page
    assert "short of the published figure" in page and "Tiny." in page and "stale" not in page


def test_tuning_prints_nothing_that_depends_on_test_labels(graphs, capsys):
    def printed():
        tune.main(["grace", "small", "epochs=1", "hidden=4,6", "encoder=gcn", "drop_edges=(0.1,0.2)"])
        return [
            line.partition("(")[0] + line.partition(")")[2] for line in capsys.readouterr().out.splitlines()
        ]

    before, data = printed(), graphs["small"]
    values = data.labels.values.copy()
    values[data.split.test] = 0
    graphs["small"] = replace(data, labels=replace(data.labels, values=values))
    assert printed() == before
    assert before[1].endswith("epochs=1 hidden=6 encoder='gcn' drop_edges=(0.1, 0.2)")


@pytest.mark.parametrize("protocol", [None, "clustering"])
def test_spare_nodes_are_scored_and_test_nodes_are_not(graphs, protocol):
    data, row = graphs["small"], Row("small", protocol=protocol, on_spare=True)
    with pytest.raises(dglssl.DglsslError, match="no labelled row spare"):
        tune.trial("gae", row, 1, **QUICK)
    test, spare = np.array_split(data.split.test, 2)

    def outcome(relabelled):
        values = data.labels.values.copy()
        values[relabelled] = 0
        labels, split = replace(data.labels, values=values), replace(data.split, test=test)
        graphs["small"] = replace(data, labels=labels, split=split)
        return tune.trial("gae", row, 1, **QUICK).partition("(")[0]

    assert outcome([]) == outcome(test) != outcome(spare)


@pytest.mark.parametrize("method", scripted_methods())
def test_a_script_asks_for_what_its_method_takes(method):
    for row in rows_of(method):
        model = measuring.model_of(method, row, 0)
        assert measuring.scheme_of(model, row) in model.info.schemes
