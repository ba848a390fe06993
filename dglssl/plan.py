"""How a method tells the trainer what to do: stages, each with objectives that take turns on every batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from dglssl.batch import Batch

# "decay" falls along a cosine. "cosine" does so after warming up over the first tenth.
Schedule = Literal["constant", "cosine", "decay"]


@dataclass(frozen=True)
class Objective:
    """A loss, and the parameters that its optimiser moves. A loss without a gradient is only recorded."""

    loss: Callable[[Batch], Tensor]
    parameters: Iterable[nn.Parameter]
    lr: float
    weight_decay: float = 0.0
    optimiser: type[torch.optim.Adam | torch.optim.AdamW | torch.optim.SGD] = torch.optim.Adam
    schedule: Schedule = "constant"
    max_gradient_norm: float | None = None
    repeats: int = 1


@dataclass(frozen=True)
class Stage:
    """A run of epochs with fresh optimisers. The history records the loss of the last objective."""

    objectives: Sequence[Objective]
    epochs: int
    batches: Callable[[Batch], Iterable[Batch]]  # one epoch's, from the whole data
    name: str = "train"
    patience: int | None = None
    steps_per_epoch: int | None = None  # at most
    start_competes: bool = False  # validation may prefer the weights that it began with to every epoch's
