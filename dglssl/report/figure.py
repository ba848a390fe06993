"""`plot`: a model's embedding beside its loss curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dglssl.data import as_data
from dglssl.errors import DglsslError
from dglssl.files import PathLike, atomic_write
from dglssl.model import Model
from dglssl.report.files import check_picture
from dglssl.report.layout import drawn_rows, flatten

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(model: Model, data: Any, path: PathLike | None = None) -> Figure:
    """The embedding in two dimensions, coloured by label, beside the loss curve.

    A large graph is drawn from a sample of its rows. The figure shows in a notebook, and is written to
    `path` (.png, .svg or .pdf) if one is given. It needs no display and does not go through pyplot.
    """
    from dglssl.report.panels import NotebookFigure, draw_embedding, draw_losses, save_picture

    suffix = None if path is None else check_picture(path)
    data = as_data(data).without_missing()
    if data.series is not None:
        raise DglsslError("plot draws one vector a node, and a series has one for each node and step")
    rows = drawn_rows(data)
    points = flatten(model.embed(data).numpy()[rows])

    figure = NotebookFigure(figsize=(12, 5.6), dpi=130)
    figure.set_layout_engine("constrained", w_pad=0.15, h_pad=0.15, wspace=0.04)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    drawn = f"{len(rows):,}" + (f" of {len(data):,}" if len(rows) < len(data) else "")
    noun = "graphs" if data.kind == "collection" else "nodes"
    draw_embedding(left, points, data.labels, rows, f"{model.info.name} embedding of {drawn} {noun}")
    draw_losses(right, model.history)
    if path is not None and suffix is not None:
        with atomic_write(path) as draft:
            save_picture(figure, draft, format=suffix[1:])
    return figure
