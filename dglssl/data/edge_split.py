"""Holding edges out for link prediction: at random, by time, or as the publishers did."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dglssl.data.container import Data
from dglssl.data.convert import as_data
from dglssl.data.edges import Edges
from dglssl.data.given_edges import GivenEdgeSplit
from dglssl.data.non_edges import node_kinds, non_edges, pair_keys
from dglssl.errors import DglsslError

TRAIN, VALID, TEST, UNUSED = range(4)


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut:
    """The graph to train on, the links taken out of it, and pairs that are not links.

    Pairs are node positions. An undirected link is listed once, from the node type that comes first.
    """

    train: Data
    valid: Edges
    valid_negatives: Edges
    test: Edges
    test_negatives: Edges
    name: str

    def __repr__(self) -> str:
        counts = f"{len(self.valid):,} validation and {len(self.test):,} test links"
        return f"HeldOut({self.train.name}, {self.name}: {counts})"


def split_edges(data: Any, valid: float = 0.05, test: float = 0.10, seed: int = 0) -> tuple[Data, HeldOut]:
    """The graph without these shares of its linked pairs, and what was held out.

    A pair leaves with all its edges, in both directions and of every type. A graph with edge times gives
    up its newest pairs, and keeps no edge from their time on. A published split takes the place of `test`,
    and of `valid` if it has validation edges.
    """
    data = as_data(data)
    if data.kind == "collection":
        raise DglsslError(f"link prediction needs one graph, and {data.name} is a collection of graphs")
    if not (valid >= 0 and test > 0 and valid + test < 1):
        raise DglsslError(
            f"valid={valid} and test={test} must be shares that leave edges to train on and to test"
        )
    rng, given = np.random.default_rng(seed), data.held_out
    if given is not None:
        roles, name = _published_roles(data, given, valid, rng), "published edges"
    elif data.edges.times is not None:
        roles, name = _timed_roles(data, data.edges, valid, test), f"newest {100 * test:g}% of links"
    else:
        roles = _random_roles(data, data.edges, valid, test, rng)
        name = f"random {100 * test:g}% of links, seed {seed}"

    train = replace(data, edges=data.edges.take(roles == TRAIN), held_out=None)
    links = [_links(data, data.edges.take(roles == role)) for role in (VALID, TEST)]
    if not len(links[1]) or (train.edges.source == train.edges.target).all():
        raise DglsslError(
            f"{data.name} has too few edges ({data.num_edges:,}) to hold some out and train on the rest"
        )
    published = [None, None] if given is None else [given.valid_negatives, given.test_negatives]
    negatives = [None if pairs is None else _links(data, pairs) for pairs in published]
    taken = [_keys(data, pairs) for pairs in (data.edges, *negatives) if pairs is not None]

    def completed(like: Edges, pairs: Edges | None) -> Edges:
        pairs = non_edges(data, like, np.concatenate(taken), rng) if pairs is None else pairs
        taken.append(_keys(data, pairs))
        return pairs

    valid_negatives, test_negatives = map(completed, links, negatives)
    return train, HeldOut(train, links[0], valid_negatives, links[1], test_negatives, name)


def _keys(data: Data, edges: Edges) -> np.ndarray:
    return pair_keys(edges.source, edges.target, data.num_nodes)


def _shares(count: int, valid: float, test: float) -> tuple[int, int]:
    """How many pairs validate and test: at least one for a share above zero."""
    return max(round(valid * count), valid > 0), max(round(test * count), test > 0)


def _random_roles(
    data: Data, edges: Edges, valid: float, test: float, rng: np.random.Generator
) -> np.ndarray:
    between = edges.source != edges.target
    pairs, pair_of = np.unique(_keys(data, edges)[between], return_inverse=True)
    validating, testing = _shares(len(pairs), valid, test)
    place = rng.permutation(len(pairs))[pair_of]
    roles = np.full(len(edges), TRAIN)
    roles[between] = np.select([place < testing, place < testing + validating], [TEST, VALID], TRAIN)
    return roles


def _timed_roles(data: Data, edges: Edges, valid: float, test: float) -> np.ndarray:
    times = np.fmax(np.asarray(edges.times), -np.inf)  # an undated edge was always there
    by_pair = pd.Series(times).groupby(_keys(data, edges))
    first_met = by_pair.transform("min").to_numpy()
    meetings = np.sort(by_pair.min().to_numpy())
    starts: list[float] = []
    for count in _shares(len(meetings), valid, test)[::-1]:
        # Edges of one moment stay together, so each period is cut from what the later one left.
        later = meetings[meetings > meetings.min(initial=np.inf)]
        if count and not len(later):
            raise DglsslError(f"{data.name} has too few different edge times to split by time")
        start = later[-count:][0] if count else starts[0]
        meetings = meetings[meetings < start]
        starts.append(start)
    period, first_period = (np.searchsorted(starts[::-1], moments, "right") for moments in (times, first_met))
    return np.where(period == first_period, period, UNUSED)


def _published_roles(data: Data, given: GivenEdgeSplit, valid: float, rng: np.random.Generator) -> np.ndarray:
    roles = np.where(_listed(data, given.test), TEST, TRAIN)
    rest = roles == TRAIN
    if given.valid is not None:
        roles[rest & _listed(data, given.valid)] = VALID
    else:
        roles[rest] = _random_roles(data, data.edges.take(rest), valid, 0, rng)
    return roles


def _listed(data: Data, pairs: Edges) -> np.ndarray:
    """Mask of the graph's arcs that join one of these pairs, by the same type if the pairs have types."""
    ours, theirs = _keys(data, data.edges), _keys(data, pairs)
    if data.edges.types is not None and pairs.types is not None:
        names = data.edges.types.categories
        ours = ours * len(names) + data.edges.types.codes
        theirs = theirs * len(names) + pairs.types.set_categories(names).codes
    return np.isin(ours, theirs)


def _links(data: Data, arcs: Edges) -> Edges:
    """Each distinct link between two different nodes once, with nothing but its type."""
    source, target = arcs.source, arcs.target
    if not data.directed:
        order = node_kinds(data) * data.num_nodes + np.arange(data.num_nodes)
        source, target = np.where(order[source] < order[target], [source, target], [target, source])
    types = None
    if arcs.types is not None and data.edges.types is not None:
        types = arcs.types.set_categories(data.edges.types.categories)
    repeats = pd.DataFrame({"source": source, "target": target, "type": types}).duplicated().to_numpy()
    return Edges(source, target, types=types).take(~repeats & (source != target))
