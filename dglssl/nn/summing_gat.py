"""Graph attention for wide layers with few targets: the same function as `GATLayer`, for less work."""

import torch
import torch.nn.functional as F
from torch import Tensor

from dglssl.kernels import Features, Pattern, SparseMatrix, segment_softmax
from dglssl.nn.layers import GATLayer


class SummingGATLayer(GATLayer):
    """Where it pays, each head sums its inputs first, so that only the targets meet the linear map."""

    def forward(self, operator: SparseMatrix, x: Features) -> Tensor:
        pattern, (targets, sources) = operator.pattern, operator.shape
        heads, width = self.attend_source.shape
        if not isinstance(x, Tensor) or 3 * targets > 2 * sources:
            return super().forward(operator, x)
        maps = self.weight.view(-1, heads, width)
        keys = torch.cat(
            [(maps * attend).sum(2) for attend in (self.attend_source, self.attend_target)], dim=1
        )
        sent, received = (x @ keys).chunk(2, dim=1)
        logits = F.leaky_relu(
            sent.index_select(0, pattern.cols) + received.index_select(0, pattern.rows), 0.2
        )
        shares = segment_softmax(pattern, logits, operator.weights[:, None])
        attention = self.attention_dropout(shares).T.flatten()

        rows = targets * torch.arange(heads, device=x.device)[:, None] + pattern.rows
        stacked = Pattern(rows.flatten(), pattern.cols.repeat(heads), (heads * targets, sources))
        summed = (SparseMatrix(stacked, attention) @ x).view(heads, targets, x.shape[1])
        joined = torch.cat([part @ maps[:, head] for head, part in enumerate(summed)], dim=1)
        return joined if self.bias is None else joined.add_(self.bias)
