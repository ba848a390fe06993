"""The HGT layer against a statement of it arc by arc, and the numbering of relations."""

from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F

from dglssl import DglsslError
from dglssl.nn import HGT, HGTLayer, Relations, node_types
from dglssl.schema import Schema
from tests import graphs

HEADS = 3
TYPED = Schema("heterogeneous", 0, 0, node_types=("paper", "author", "subject"))
MULTIPLEX = Schema("multiplex", 0, 0, edge_types=("buys", "views"))
CASES = {
    "node types": (graphs.heterogeneous(size=9), TYPED),
    "edge types, weighted and directed": (
        graphs.directed(graphs.weighted(graphs.multiplex(size=9))),
        MULTIPLEX,
    ),
    "one type": (graphs.graph(size=9), Schema("graph", 0, 0)),
}


def slow_layer(layer, arcs, relations, x, types):
    def heads(linear, node):
        return (x[node] @ linear.weight[types[node]]).view(HEADS, -1)

    outputs = []
    for target in range(len(x)):
        incoming = (arcs.pattern.rows == target).nonzero().view(-1).tolist()
        gathered = []
        for head in range(HEADS):
            q = heads(layer.query, target)[head]
            total, summed = 0, torch.zeros_like(q)
            for arc in incoming:
                source, relation = arcs.pattern.cols[arc], relations[arc]
                logit = q @ layer.match.weight[relation, head] @ heads(layer.key, source)[head]
                odds = arcs.weights[arc] * (logit * layer.priority[relation, head] / len(q) ** 0.5).exp()
                total = total + odds
                summed = (
                    summed + odds * heads(layer.value, source)[head] @ layer.message.weight[relation, head]
                )
            gathered.append(summed / total if incoming else summed)
        update = F.gelu(torch.cat(gathered)) @ layer.update.weight[types[target]]
        gate = layer.gate[types[target]].sigmoid()
        outputs.append(layer.norm(gate * update + (1 - gate) * x[target]))
    return torch.stack(outputs)


@pytest.mark.parametrize("case", CASES)
def test_the_layer_and_its_gradients_match_the_formula(case):
    torch.manual_seed(0)
    data, schema = CASES[case]
    batch, relations = batch_with_types(data), Relations(schema)
    layer = HGTLayer(graphs.COLUMNS, HEADS, relations).to(batch.device)
    for parameter in (layer.priority, layer.gate):
        parameter.data.normal_()
    inputs = batch.adjacency, relations.of_arcs(batch), batch.features, node_types(batch)
    fast, slow = layer(*inputs), slow_layer(layer, *inputs)
    torch.testing.assert_close(fast, slow, atol=1e-5, rtol=1e-4)
    upstream = torch.randn_like(fast)
    gradients = [torch.autograd.grad(h, list(layer.parameters()), upstream) for h in (fast, slow)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("case", CASES)
def test_counted_nodes_get_what_they_would_in_the_whole_graph(case):
    data, schema = CASES[case]
    batch = replace(batch_with_types(data), counted=None)
    encoder = HGT(graphs.COLUMNS, 2, HEADS, Relations(schema), 0.0).to(batch.device)
    rows = torch.tensor([7, 2], device=batch.device)
    torch.testing.assert_close(encoder(batch.at(rows)), encoder(batch)[rows], atol=1e-5, rtol=1e-4)


def test_a_collection_gets_a_vector_for_every_node():
    batch = graphs.batch_of(graphs.collection(size=4))
    encoder = HGT(graphs.COLUMNS, 2, HEADS, Relations(Schema("collection", 0, 0)), 0.0).to(batch.device)
    torch.testing.assert_close(encoder(batch), encoder(replace(batch, graphs=None, graph_of=None)))


def test_each_direction_of_each_relation_has_its_own_number():
    sources, targets = torch.tensor([[0, 1, 0, 2, 0, 1], [1, 0, 2, 0, 1, 0]])
    assert len(Relations(TYPED).between(sources, targets, None).unique()) == 4
    named = Relations(replace(TYPED, edge_types=("writes", "covers", "reviews")))
    numbers = named.between(sources, targets, torch.tensor([0, 0, 1, 1, 2, 2]))
    assert sorted(numbers.tolist()) == list(range(named.count))
    with pytest.raises(DglsslError, match="have no types"):
        named.between(sources, targets, None)


def batch_with_types(data):
    batch = graphs.batch_of(data)

    def codes(types):
        return {} if types is None else {"types": torch.tensor(types.codes, device=batch.device).long()}

    return replace(batch, node_data=codes(data.node_types), edge_data=codes(data.edges.types))
