import torch

from dglssl.nn.hierarchical_gcn import HierarchicalGCN, hierarchy
from tests import graphs
from tests.zoo.reference import scramble


def test_it_follows_the_dense_formula():
    torch.manual_seed(0)
    batch = graphs.batch_of(graphs.graph(), "cpu")
    levels, network = hierarchy(batch.adjacency, 2), HierarchicalGCN(graphs.COLUMNS, 6, 3, 2, 4, 0.0)
    scramble(network)
    first, second = (level.members.to_dense() for level in levels[:2])
    merges = [torch.eye(48), first, second @ first]
    assert 48 > len(first) > len(second) and all(merge.sum(0).eq(1).all() for merge in merges)

    def convolve(layer, depth, h):
        links = (merges[depth] @ batch.adjacency.to_dense() @ merges[depth].T).fill_diagonal_(1)
        return links / links.sum(0).outer(links.sum(0)).sqrt() @ h @ layer.weight + layer.bias

    def channels(layer, depth, h):
        if depth:
            h = torch.cat([h, network.sizes(merges[depth].sum(1).long())], dim=1)
        parts = convolve(layer.convolve, depth, h).relu().chunk(4, dim=1)
        return sum(share * part for share, part in zip(layer.mix, parts, strict=True))

    fine = channels(network.first, 0, batch.features)
    middle = channels(network.down[0], 1, first @ fine)
    middle = second.T @ channels(network.up[0], 2, second @ middle) + middle
    expected = convolve(network.last, 0, first.T @ channels(network.up[1], 1, middle) + fine)
    torch.testing.assert_close(network(levels, batch.features), expected, rtol=1e-4, atol=1e-3)


def test_each_level_has_its_true_transpose_with_or_without_direction():
    weighted = graphs.weighted(graphs.graph())
    for data in (weighted, graphs.directed(weighted)):
        for level in hierarchy(graphs.batch_of(data, "cpu").adjacency, 2):
            assert level.operator.symmetric != data.directed
            torch.testing.assert_close(level.operator.T.to_dense(), level.operator.to_dense().T)
