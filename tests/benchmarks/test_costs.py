"""The benchmarks of cost run, on inputs that are as stated."""

import pytest
import torch
from torch.profiler import profile

import dglssl
from benchmarks.speed import arithmetic, calls, inputs, to_accuracy, zoo
from benchmarks.speed.stock.methods import peer
from benchmarks.speed.stock.mvgrl import MVGRL


@pytest.mark.parametrize("kind", inputs.OF_KIND)
def test_an_input_is_of_its_kind_and_grows_tenfold(kind):
    small, large = map(inputs.OF_KIND[kind], (inputs.SMALL, inputs.LARGE))
    assert ("molecules" if small.has_molecules else small.kind) == kind
    assert large.num_nodes / small.num_nodes == pytest.approx(10, rel=0.1)
    assert len(large.edges) / len(small.edges) == pytest.approx(10, rel=0.2)


def test_a_fit_is_parted_into_set_up_and_the_epochs_of_every_stage():
    assert min(zoo.milliseconds("cagnn", inputs.graph(400)).values()) > 0


@pytest.mark.parametrize("name", ["read_graph", "read_graphs"])
def test_the_written_files_hold_the_whole_input(name, tmp_path):
    data = calls.CALLS[name](calls.Bench(400, tmp_path))()
    assert len(data.without_missing()) == (400 if name == "read_graph" else 20)


def test_operations_are_counted_from_the_factors_alone():
    with profile(record_shapes=True) as profiled:
        torch.addmm(torch.ones(7), torch.ones(3, 5), torch.ones(5, 7))
    (event,) = (each for each in profiled.events() if each.key in arithmetic.DENSE)
    assert arithmetic.operations(event.input_shapes) == 2 * 3 * 5 * 7


def test_the_stock_mvgrl_has_our_loss_when_its_crop_is_the_whole_graph():
    data, options = inputs.graph(64), {"hidden": 6, "layers": 1}
    ours = dglssl.load("mvgrl", **options, epochs=0, device="cpu").fit(data)._fitted
    stock = MVGRL(peer("dgl")[0], data, to_accuracy.CROPS | options | {"crops": 1}, "cpu")
    for linear, encoder in zip(
        stock.encoder, (ours.method.encoder, ours.method.diffusion_encoder), strict=True
    ):
        linear.weight.data, linear.bias.data = encoder.layers[0].weight.data.T, encoder.layers[0].bias.data
    stock.weight.data = ours.method.discriminate.weight.data.T
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        expected = ours.method.loss(ours.batch(data, training=True)).item()
        torch.manual_seed(0)
        assert stock.crop_loss(slice(0, 64)).item() == pytest.approx(expected, rel=1e-4)
