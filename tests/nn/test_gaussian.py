import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.testing import assert_close

import dglssl
from dglssl.nn import LAYERS, Gaussian, GaussianHead, Stack
from tests import graphs
from tests.zoo.contract import assert_embeds


def test_a_gaussian_agrees_with_torchs():
    mean, log_deviation, z = torch.randn(3, 5, 4)
    ours, theirs = Gaussian(mean, log_deviation), Normal(mean, log_deviation.exp())
    assert_close(ours.log_density(z), theirs.log_prob(z).sum(1))
    assert_close(ours.divergence(), kl_divergence(theirs, Normal(0, 1)).sum(1))
    draws = Gaussian(mean.expand(4000, 5, 4), log_deviation).sample()
    standardised = (draws - mean) / theirs.stddev
    assert standardised.mean(0).abs().max() < 0.1 and (standardised.std(0) - 1).abs().max() < 0.1


def test_huge_deviations_are_bounded():
    gaussian = Gaussian.bounded(torch.zeros(2), torch.tensor([-1e3, 1e3]))
    assert gaussian.divergence().isfinite() and gaussian.log_density(torch.ones(2)).isfinite()


@pytest.mark.parametrize("widths", [[4], [8, 4]])
@pytest.mark.parametrize("kind", LAYERS)
def test_the_deviation_is_the_encoder_with_the_twin_as_its_last_layer(kind, widths):
    batch = graphs.batch_of(graphs.graph(), "cpu").sample(10)
    encoder = Stack(LAYERS[kind], graphs.COLUMNS, widths, linear_output=True)
    head = GaussianHead(encoder)
    mean, log_deviation = head(encoder, batch)
    assert_close(mean, encoder(batch))
    encoder.layers[-1] = head.spread
    assert_close(log_deviation, encoder(batch).clamp(-10, 10))


@pytest.mark.parametrize(("first", "options"), [("supergat", {}), ("graphmae", {"residual": True})])
def test_a_variational_task_joins_an_encoder_with_layers_of_its_own(first, options):
    data, model = graphs.graph(), dglssl.combine({first: 1, "vgae": 1}, hidden=16, epochs=1, **options)
    assert_embeds(model.fit(data).embed(data), data)
