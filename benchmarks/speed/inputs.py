"""Data of every kind at any size, which no default was tuned on. `size` is about the number of nodes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import dglssl
from dglssl.data import Data, Edges, Labels, Task

SMALL, LARGE = 2_000, 20_000
COMMUNITIES, COLUMNS, EDGES_A_NODE = 8, 64, 5
INSIDE = 0.8  # the share of edges that stay within a community
NODES_A_GRAPH, STEPS = 20, 100
FRAGMENTS = ("CC", "CO", "C=C", "C(C)N", "C(F)", "CS", "C(=O)N", "C1CCC1", "c1ccc(cc1)", "c1cnc(cc1)")


def graph(size: int) -> Data:
    return Data.build(size, Edges(*_links(size, size)), **_described(size))


def multiplex(size: int) -> Data:
    source, target = _links(size, size)
    types = pd.Categorical.from_codes(np.arange(len(source)) % 2, pd.Index(["buys", "views"]))
    return Data.build(size, Edges(source, target, types=types), **_described(size))


def dynamic(size: int) -> Data:
    source, target = _links(size, size)
    times = 1e6 * np.random.default_rng(0).random(len(source))
    return Data.build(size, Edges(source, target, times=times), **_described(size))


def bipartite(size: int) -> Data:
    users, items = _links(size // 2, size // 2)
    types = pd.Categorical(["item", "user"]).repeat(size // 2)
    return Data.build(size, Edges(users + size // 2, items), node_types=types, **_described(size))


def heterogeneous(size: int) -> Data:
    """Papers, which are the rows, with two authors and a subject each."""
    counts = {"paper": size // 2, "author": size * 12 // 25, "subject": size // 50}
    papers, authors, subjects = counts.values()
    written, filed = _links(papers, authors, 2), _links(papers, subjects, 1)
    written[1] += papers
    filed[1] += papers + authors
    return Data.build(
        papers + authors + subjects,
        Edges(*np.hstack([written, filed])),
        node_types=pd.Categorical(list(counts), pd.Index(counts)).repeat(list(counts.values())),
        target_type="paper",
        **_described(papers + authors + subjects, rows=papers),
    )


def series(size: int) -> Data:
    """A tenth as many sensors, each with a hundred readings."""
    sensors, noise = size // 10, np.random.default_rng(0).normal(size=(STEPS, size // 10))
    readings = np.sin(np.arange(STEPS)[:, None] / 3 + np.arange(sensors) % COMMUNITIES) + noise
    return Data.build(
        sensors, Edges(*_links(sensors, sensors)), series=readings.astype(np.float32)[..., None]
    )


def collection(size: int) -> Data:
    """Each graph is a path with as many random edges again."""
    nodes = np.arange(size).reshape(-1, NODES_A_GRAPH)
    others = np.random.default_rng(0).permuted(nodes, axis=1)
    ends = np.concatenate([[nodes[:, :-1], nodes[:, 1:]], [nodes, others]], axis=2).reshape(2, -1)
    offsets = np.arange(0, size + 1, NODES_A_GRAPH)
    return Data.build(size, Edges(*ends), offsets=offsets, **_described(size, len(nodes), NODES_A_GRAPH))


def smiles(size: int) -> pd.DataFrame:
    chains = np.random.default_rng(0).choice(FRAGMENTS, (size // NODES_A_GRAPH, 6))
    return pd.DataFrame({"smiles": ["C" + "".join(chain) + "C" for chain in chains]})


def molecules(size: int) -> Data:
    return dglssl.read_graphs(smiles(size))


OF_KIND: dict[str, Callable[[int], Data]] = {
    "graph": graph,
    "collection": collection,
    "molecules": molecules,
    "heterogeneous": heterogeneous,
    "multiplex": multiplex,
    "bipartite": bipartite,
    "dynamic": dynamic,
    "spatio-temporal": series,
}


def _links(sources: int, targets: int, each: int = EDGES_A_NODE) -> np.ndarray:
    """Node i is in community i mod 8. Targets are drawn by a power law, so a few are hubs."""
    rng, source = np.random.default_rng(targets), np.arange(sources).repeat(each)
    community = np.where(rng.random(len(source)) < INSIDE, source, rng.permutation(source)) % COMMUNITIES
    rank = (targets // COMMUNITIES * rng.random(len(source)) ** 2).astype(np.int64)
    return np.stack([source, rank * COMMUNITIES + community])


def _described(nodes: int, rows: int | None = None, run: int = 1) -> dict[str, Any]:
    """Features and labels that tell the communities apart. `run` nodes in a row share one."""
    rng, communities = np.random.default_rng(0), np.arange(nodes) // run % COMMUNITIES
    means = rng.standard_normal((COMMUNITIES, COLUMNS), np.float32) / 4
    return {
        "features": means[communities] + rng.standard_normal((nodes, COLUMNS), np.float32),
        "labels": Labels(Task("classes", tuple(range(COMMUNITIES))), communities[::run][:rows]),
    }
