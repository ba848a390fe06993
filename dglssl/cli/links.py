"""`dglssl links`."""

from typing import Any

import pandas as pd

from dglssl.api.shortlist import shortlist
from dglssl.cli import steps
from dglssl.cli.output import say, working
from dglssl.cli.request import LinkRequest
from dglssl.cli.scores import show_scores
from dglssl.data import Data, FeatureSchema, split_edges
from dglssl.data.readers.node_types import ids_within_sides
from dglssl.data.sides import side_names
from dglssl.errors import DglsslError, counted
from dglssl.evaluation import score_links
from dglssl.evaluation.missing_links import check_listable, link_controls, score_missing_links
from dglssl.model import Model

SHALLOW_GAE = {"layers": 1, "lr": 0.01, "weight_decay": 1e-4, "feature_scale": 2.0, "dropout": 0.3}
LIGHT_GCN = {"contrast_weight": 0.0, "hidden": 128, "penalty": 5e-4}
TEST_SHARE, MOST_TEST_LINKS = 0.1, 10_000


def run(request: LinkRequest) -> None:
    model, data = steps.model_and_data(request, _default)
    check_listable(data, request.k)
    steps.describe(request, model, data)
    if request.model:
        say("A saved model may have seen any of these edges, so none is held out to score it on.")
    else:
        steps.train(model, data, checkpoint=request.checkpoint)
        _score(Model(model.info, model.options), data, request.k)

    with working("searching"):
        table = (model.recommend if data.kind == "bipartite" else model.score_links)(data, k=request.k)
    if data.kind == "bipartite":
        _say_sides(data)
    if data.directed:
        say("A pair that is linked one way is not suggested the other way.")
    noun, key = "recommendation" if data.kind == "bipartite" else "missing link", table.columns[0]
    steps.write(request, model, data, table.drop(columns=key), noun, pd.Index(table[key]))


def _default(data: Data) -> tuple[str, dict[str, Any]]:
    """Features made from the edges are too coarse to pick a node's next links, unlike a vector of its own."""
    if data.kind == "graph":
        featureless = data.features is None or FeatureSchema.fit(data).source is None
        return ("sgl", LIGHT_GCN) if featureless else ("gae", SHALLOW_GAE)
    return "sgl" if data.kind == "bipartite" else shortlist(data)[0], {}


def _score(twin: Model, data: Data, k: int) -> None:
    """Of a second fit, which does not see the links that it is asked about."""
    try:
        share = min(TEST_SHARE, MOST_TEST_LINKS / max(data.num_edges, 1))
        train, held_out = split_edges(data, valid=0, test=share)
    except DglsslError as error:
        say(f"The links are not scored: {error}.")
        return
    scorers = {twin.info.name: twin.fit(train).link_scorer(held_out), **link_controls(train)}
    with working("scoring"):
        pairs = {name: score_links(scorer, held_out) for name, scorer in scorers.items()}
        lists = {name: score_missing_links(scorer, held_out, k) for name, scorer in scorers.items()}
    held = counted(len(held_out.test), "held-out link")
    show_scores(f"Telling {held} from unlinked pairs, in a second fit without them", pairs)
    show_scores(f"Finding them in lists of {k:,}", lists)


def _say_sides(data: Data) -> None:
    users, items = side_names(data)
    bare = "" if ids_within_sides(data) is data.node_ids else ", with ids as your file has them"
    say(f"The users are the {users} nodes and the items the {items} nodes{bare}.")
