"""What `auto` tries: a method with options and a scheme, and the variations on one."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dglssl.api.loading import load
from dglssl.data import Data
from dglssl.errors import DglsslError
from dglssl.model import Model
from dglssl.registry import MethodInfo, Scheme
from dglssl.training.sizing import settled_config


@dataclass(frozen=True)
class Candidate:
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    scheme: Scheme | None = None

    def __str__(self) -> str:
        details = [f"{name}={value}" for name, value in self.options.items()]
        details += [self.scheme] if self.scheme else []
        return self.name + (f" ({', '.join(details)})" if details else "")

    @property
    def info(self) -> MethodInfo:
        return load(self.name).info

    def builds_on(self, name: str) -> bool:
        """Whether it is that method, alone or with further pretext tasks."""
        return self.name == name or self.name.startswith(f"{name}+")

    def fit(self, data: Data, runtime: Mapping[str, Any]) -> Model:
        return load(self.name, None, **self.options, **runtime).fit(data, self.scheme)

    def trained_for(self, share: float, data: Data) -> Candidate:
        """For that multiple of its steps. On large data, those may be a part of one epoch."""
        if "epochs" not in self.info.options:
            return self
        config = settled_config(self.info, self.options, data)
        if config.steps_per_epoch:
            return self.but(
                epochs=config.epochs, steps_per_epoch=max(round(share * config.steps_per_epoch), 1)
            )
        return self.but(epochs=max(round(share * config.epochs), 1))

    def but(self, **options: Any) -> Candidate:
        return replace(self, options={**self.options, **options})

    def variations(self, data: Data, partners: list[str]) -> list[Candidate]:
        """One change each, the likeliest to help first."""
        info = self.info
        if "epochs" not in info.options:
            return []
        config = settled_config(info, self.options, data)
        changes = [
            ("feature_scale", config.feature_scale / 4),
            ("feature_scale", config.feature_scale * 4),
            ("layers", 1 if config.layers == 2 else 2),
            ("hidden", 2 * config.hidden),
            ("lr", config.lr / 3),
        ]
        varied = [self.but(**{option: value}) for option, value in changes if option in info.options]
        varied.append(self.trained_for(2, data))
        for partner in partners:
            with suppress(DglsslError):  # the two cannot share an encoder
                varied.append(replace(self, name=load(f"{self.name}+{partner}").info.name))
        if not self.scheme:
            varied += [replace(self, scheme=scheme) for scheme in info.schemes[1:]]
        return varied
