import pytest
import torch
from torch.testing import assert_close

from dglssl.nn import LAYERS, Residual, Stack
from tests import graphs


@pytest.mark.parametrize("rows", [None, 30])
@pytest.mark.parametrize("width", [graphs.COLUMNS, 4])
@pytest.mark.parametrize("kind", LAYERS)
def test_one_projection_serves_the_real_and_the_shuffled_features(kind, width, rows):
    def layer(inputs, outputs, bias):
        return Residual(LAYERS[kind](inputs, outputs, bias), inputs, outputs)

    batch = graphs.batch_of(graphs.graph()).sample(rows)
    encoder = Stack(layer, graphs.COLUMNS, [width, width]).to(batch.device)
    order = torch.randperm(batch.num_nodes, device=batch.device)
    expected = encoder(batch), encoder(batch.with_features(batch.features[order]))
    assert_close(encoder.real_and_shuffled(batch, order), expected, atol=1e-4, rtol=1e-4)
