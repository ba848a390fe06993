import pytest
import torch
from torch import nn
from torch.testing import assert_close

from dglssl.nn import Bilinear, MomentumCopy, ResidualHead, mlp, pool_layers, readout
from tests import graphs


@pytest.mark.parametrize(("how", "reduce"), [("sum", torch.sum), ("mean", torch.mean), ("max", torch.amax)])
def test_readouts_pool_each_graph_apart(how, reduce):
    batch = graphs.batch_of(graphs.collection())
    h = batch.features
    expected = torch.stack([reduce(part, 0) for part in h.tensor_split(batch.data.offsets[1:-1].tolist())])
    assert_close(readout(batch, h, how), expected)
    assert_close(pool_layers(batch, [h[:, :5], h[:, 5:]], how), expected)
    lone = graphs.batch_of(graphs.graph())
    assert_close(readout(lone, lone.features, how), reduce(lone.features, 0)[None])


def test_an_mlp_ends_on_a_linear_map():
    steps = [type(step).__name__ for step in mlp(3, 4, 5, activation="elu", norm=True)]
    assert steps == ["Linear", "BatchNorm", "ELU", "Linear"]


def test_a_residual_head_keeps_its_shortcut():
    head, x = ResidualHead(3, 4), torch.randn(5, 3)
    for parameter in head.deep.parameters():
        nn.init.zeros_(parameter)
    assert_close(head(x), head.shortcut(x))


@pytest.mark.parametrize("summaries", [(4,), (5, 4)])
def test_bilinear_is_torchs(summaries):
    critic, summary, h = Bilinear(4), torch.randn(summaries), torch.randn(5, 4)
    nn.init.normal_(critic.bias)
    expected = nn.functional.bilinear(summary.expand(5, 4), h, critic.weight[None], critic.bias[None])
    assert_close(critic(summary, h)[0], expected[:, 0])


def test_a_momentum_copy_trails_without_gradients():
    online = nn.Linear(3, 3)
    target, start = MomentumCopy(online), online.weight.detach().clone()
    nn.init.ones_(online.weight)
    target.follow(online, 0.9)
    assert_close(target.module.weight, 0.9 * start + 0.1)
    assert not target(torch.ones(1, 3, requires_grad=True)).requires_grad and online.weight.requires_grad
