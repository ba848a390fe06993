from dataclasses import replace

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import dglssl
from dglssl.data import make_labels
from dglssl.report.layout import MOST_POINTS, drawn_rows, flatten
from tests import graphs


@pytest.fixture(scope="module")
def data():
    return dglssl.as_data(nx.ring_of_cliques(4, 10))


@pytest.fixture(scope="module")
def model(data):
    return dglssl.load("grace", epochs=4, hidden=8).fit(data)


def labelled(data, values):
    return replace(data, labels=make_labels(pd.DataFrame(values), r"$\oops$"))


def test_points_take_their_labels_colours_and_names_stay_text(model, data, tmp_path):
    names = ["$\\nonsense$"] * 5 + ["_hidden"] * 10 + ["猫\x1b"] * 12 + [None] * 13
    figure = dglssl.plot(model, labelled(data, names), tmp_path / "p.png")
    embedding, losses = figure.axes
    legend = embedding.get_legend()
    colours = pd.Series(map(to_hex, embedding.collections[1].get_facecolors())).value_counts()
    counts = {
        text.get_text(): colours.get(to_hex(handle.get_color()))
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }
    assert counts == {"$\\nonsense$": 5, "_hidden": 10, "猫\\x1b": 12, "no label": None}
    assert losses.lines[0].get_ydata().tolist() == model.history["loss"].tolist()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "values", [np.linspace(0, 1, 40), np.eye(40, 3), [f"class {number}" for number in range(40)]]
)
def test_other_kinds_of_label(model, data, tmp_path, values):
    figure = dglssl.plot(model, labelled(data, values), tmp_path / "p.svg")
    assert sum(len(points.get_offsets()) for points in figure.axes[0].collections) == 40
    assert "<svg" in (tmp_path / "p.svg").read_text()


def test_shows_in_a_notebook_and_leaves_the_backend_alone(data):
    with matplotlib.rc_context({"backend": "svg"}):
        figure = dglssl.plot(dglssl.load("grace", epochs=0, hidden=8).fit(data), data)
        assert figure._repr_png_().startswith(b"\x89PNG")
        assert matplotlib.get_backend() == "svg" and figure.canvas.manager is None


def test_a_bad_path_is_refused(model, data, tmp_path):
    with pytest.raises(dglssl.DglsslError, match="must end in"):
        dglssl.plot(model, data, tmp_path / "p.doc")


def test_the_view_keeps_many_clusters_apart():
    groups = np.repeat(np.arange(16), 10)
    points = flatten(np.eye(16)[groups] + np.random.default_rng(0).normal(0, 0.1, (160, 16)))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(160, np.inf))
    assert (groups[distances.argmin(axis=1)] == groups).mean() > 0.95


@pytest.mark.parametrize("z", [np.ones((30, 4)), np.zeros((30, 4)), np.eye(30, 1), np.eye(1, 4), np.eye(10)])
def test_degenerate_embeddings_are_drawn(z):
    points = flatten(z)
    assert points.shape == (len(z), 2) and np.isfinite(points).all()


def test_a_sample_keeps_rare_labels():
    known = np.arange(100_000) % 1000 == 0
    labels = make_labels(np.arange(len(known)) % 3).only(np.flatnonzero(known))
    rows = drawn_rows(graphs.from_pairs(len(known), [(0, 1)], features=None, labels=labels))
    assert len(set(rows)) == MOST_POINTS and known[rows].sum() == 100


def test_a_series_is_refused():
    series = graphs.spatio_temporal()
    with pytest.raises(dglssl.DglsslError, match="each node and step"):
        dglssl.plot(dglssl.load("stdgi", epochs=0).fit(series), series)
