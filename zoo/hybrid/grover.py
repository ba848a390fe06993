from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dglssl.augment import drop_edges
from dglssl.augment.molecules import hide_atoms, hide_bonds, pick_atoms
from dglssl.batch import Batch
from dglssl.chemistry import FUNCTIONAL_GROUPS
from dglssl.kernels import Pattern, dense, positions
from dglssl.losses import mean
from dglssl.method import Method
from dglssl.nn import readout
from dglssl.nn.bonds import BOND_COLUMNS, bond_rows
from dglssl.nn.gtransformer import GTransformer, Output, following_arcs
from dglssl.options import Count, Epochs, Positive, Rate, Weight
from dglssl.registry import Paper, register
from dglssl.structure.molecule_labels import FunctionalGroups, surroundings

MOLECULES_FOR_VOCABULARY = 10_000


@register(
    "grover",
    family="hybrid",
    paper=Paper("Rong et al.", 2020, arxiv="2007.02835"),
    inputs=("collection",),
    ignores=("encoder",),
    needs_molecules=True,
)
class GROVER(Method):
    """Two graph transformers name the surroundings of hidden atoms and bonds, and the functional groups.

    One passes messages between atoms and the other between directed bonds, and they should agree. As in the
    paper, and unlike its code, the asked atoms and bonds are hidden and attention spans the molecule. The
    commonest `contexts` surroundings are classes, and all others one more. The embedding is twice `hidden`.
    The heads share three message-passing networks, where each of the authors' has its own.
    """

    @dataclass(frozen=True)
    class Config(Method.Config):
        hidden: Count = 64
        layers: Count = 3  # hops of each message-passing network, on average
        heads: Count = 2
        epochs: Epochs = 10
        batch_size: Count | None = 64
        feature_scale: Positive = 3.0
        mask_rate: Rate = 0.15
        contexts: Count = 512
        agreement: Weight = 0.1  # on the surroundings' log-probabilities; the groups' probabilities have 1

    config: Config
    vocabularies: Tensor  # of atoms and of bonds; a key's place is its class, less one

    def build(self) -> None:
        config, features = self.config, self.schema.features
        self.branches = nn.ModuleList(Branch(config, features, on_bonds) for on_bonds in (False, True))
        self.groups = nn.Linear(config.hidden, FUNCTIONAL_GROUPS)
        self.register_buffer("vocabularies", -torch.arange(1, config.contexts + 1).repeat(2, 1))

    @property
    def width(self) -> int:
        return 2 * self.config.hidden

    def prepare(self, whole: Batch) -> dict[str, Any]:
        if not self.training:
            return {}
        step = -(-len(whole) // MOLECULES_FOR_VOCABULARY)
        sample = whole.at(torch.arange(0, len(whole), step, device=whole.device))
        for vocabulary, keys in zip(self.vocabularies, keys_of(sample), strict=True):
            distinct, counts = keys.unique(return_counts=True)
            commonest = distinct[counts.argsort(descending=True, stable=True)[: len(vocabulary)]]
            vocabulary.copy_(-torch.arange(1, len(vocabulary) + 1))[: len(commonest)] = commonest
        return {"groups": FunctionalGroups(whole.data)}

    def embed(self, batch: Batch) -> Tensor:
        return torch.cat([readout(batch, branch(batch)[0], "mean") for branch in self.branches], dim=1)

    def loss(self, batch: Batch) -> Tensor:
        config = self.config
        atoms = pick_atoms(batch, (config.mask_rate * batch.membership.counts).ceil())
        bonds = ~drop_edges(batch, config.mask_rate, both_ways=True).adjacency.pattern.contains(
            batch.adjacency.pattern
        )
        view = hide_bonds(hide_atoms(batch, atoms), bonds)
        first, second = (self.guesses(branch, view, atoms, bonds) for branch in self.branches)

        groups = batch.node_data["groups"](batch.rows)
        loss = sum(F.binary_cross_entropy_with_logits(guess[2], groups) for guess in (first, second))
        loss = loss + F.mse_loss(first[2].sigmoid(), second[2].sigmoid())
        for part, (keys, asked) in enumerate(zip(keys_of(batch), (atoms, bonds), strict=True)):
            classes = positions(keys[asked], self.vocabularies[part]) + 1
            for guess in (first, second):
                loss = loss + mean(F.nll_loss(guess[part], classes, reduction="none"))
            loss = loss + config.agreement * mean((first[part] - second[part]).square())
        return loss

    def guesses(
        self, branch: Any, view: Batch, atoms: Tensor, bonds: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities for the asked atoms and bonds, and logits for each molecule's groups."""
        of_atoms, of_bonds = branch(view, bonds.nonzero().view(-1))
        return (
            branch.atom_classes(of_atoms[atoms]).float().log_softmax(1),
            branch.bond_classes(of_bonds).float().log_softmax(1),
            self.groups(readout(view, of_atoms, "mean")).float(),
        )


class Branch(nn.Module):
    """A transformer on atoms or on directed bonds. Either gives vectors for both."""

    def __init__(self, config: GROVER.Config, features: int, on_bonds: bool) -> None:
        super().__init__()
        self.on_bonds, width = on_bonds, config.hidden
        inputs = features + BOND_COLUMNS * on_bonds
        self.transformer = GTransformer(inputs, width, config.layers, config.heads, config.dropout)
        self.atoms, self.bonds = Output(features, width), Output(BOND_COLUMNS, width)
        self.atom_classes, self.bond_classes = (nn.Linear(width, config.contexts + 1) for _ in range(2))

    def forward(self, batch: Batch, asked: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """A vector for every atom, and for each asked arc."""
        adjacency, arcs = batch.adjacency, batch.adjacency.pattern
        x, bonds = dense(batch.features), bond_rows(batch)
        if self.on_bonds:
            each = torch.arange(len(arcs), device=batch.device)
            members = Pattern(batch.membership.rows[arcs.rows], each, (len(batch), len(arcs)))
            h = self.transformer(torch.cat([x[arcs.cols], bonds], dim=1), following_arcs(adjacency), members)
            summed = adjacency.rearranged(Pattern(arcs.rows, each, (len(x), len(arcs))), each) @ h
        else:
            summed = adjacency @ self.transformer(x, adjacency, batch.membership)
        if asked is None:
            return self.atoms(summed, x), None
        return self.atoms(summed, x), self.bonds(
            summed[arcs.rows[asked]] + summed[arcs.cols[asked]], bonds[asked]
        )


def keys_of(batch: Batch) -> tuple[Tensor, Tensor]:
    return surroundings(
        batch.adjacency.pattern, batch.node_data["atoms"][:, 0], batch.edge_data["bonds"][:, 0]
    )
