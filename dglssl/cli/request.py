"""Each command's own options, and every check of them that needs no data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from dglssl.cli.settings import parse_settings
from dglssl.cli.source import COLUMNS, FILES, TRAINING, Source, option
from dglssl.errors import DglsslError
from dglssl.files import check_writable
from dglssl.report.files import PICTURES, TABLES, check_page, check_picture, check_table

AUTO, AUTO_MINUTES = "auto", 0.6
DETECTOR = "anemone"
OF_ANY_METHOD = ("seed", "device", "progress")


@dataclass(frozen=True, kw_only=True)
class Request(Source):
    output: Annotated[Path, option(FILES, "FILE", "The result: .csv, .parquet or .npz.", "--output", "-o")]
    save: Annotated[Path | None, option(FILES, "FILE", "Save the model, in safetensors format.")] = None
    model: Annotated[Path | None, option(FILES, "FILE", "Use a saved model, and train none.")] = None
    plot: Annotated[Path | None, option(FILES, "FILE", "Draw the embedding: .png, .svg or .pdf.")] = None

    method: Annotated[
        str | None, option(TRAINING, "NAME", "One from dglssl list, a sum such as dgi+gae, or auto.")
    ] = None
    minutes: Annotated[float | None, option(TRAINING, "N", f"For auto; {AUTO_MINUTES} by default.")] = None
    preset: Annotated[str | None, option(TRAINING, "NAME", "Options tuned for a benchmark.")] = None
    set: Annotated[
        list[str] | None, option(TRAINING, "KEY=VALUE", "An option from dglssl info. May be repeated.")
    ] = None
    seed: Annotated[int | None, option(TRAINING, "N", "The seed of training; 0 by default.")] = None
    checkpoint: Annotated[
        Path | None, option(TRAINING, "FILE", "Keep progress here; the same command carries on from it.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_outputs()
        parse_settings(self.set or ())
        for name in ("method", "minutes", "preset", "seed", "scheme", "save", "checkpoint"):
            if self.model and getattr(self, name, None) is not None and name not in self._also_with_model:
                raise DglsslError(f"--{name} is for training, and --model takes a model that is trained")
        if self.asks_for_auto and self.one_method_options:
            raise DglsslError(f"{self.one_method_options[0]} is for one method, and auto tries several")

    @property
    def asks_for_auto(self) -> bool:
        return self.minutes is not None or (self.method or "").casefold() == AUTO

    @property
    def one_method_options(self) -> list[str]:
        """Those that were given, and that `auto` has no use for."""
        given = ["--method"] * ((self.method or AUTO).casefold() != AUTO)
        given += [
            f"--{name}" for name in ("model", "preset", "scheme", "checkpoint") if getattr(self, name, None)
        ]
        return given + [f"--set {name}" for name in self.settings if name not in OF_ANY_METHOD]

    @property
    def finetunes_saved(self) -> bool:
        return False

    @property
    def _also_with_model(self) -> tuple[str, ...]:
        return ("scheme", "save") if self.finetunes_saved else ()

    @property
    def settings(self) -> dict[str, Any]:
        """The method's options."""
        return parse_settings(self.set or ()) | ({} if self.seed is None else {"seed": self.seed})

    @property
    def _inputs(self) -> dict[str, Path | None]:
        return super()._inputs | {"--model": self.model}

    @property
    def _outputs(self) -> dict[str, Path | None]:
        return {"-o": self.output, "--save": self.save, "--plot": self.plot, "--checkpoint": self.checkpoint}

    def _check_outputs(self) -> None:
        check_table(self.output)
        if self.checkpoint:
            check_writable(self.checkpoint)
        if self.plot:
            check_picture(self.plot)
        if self.save and check_writable(self.save).suffix.lower() in (*TABLES, *PICTURES):
            raise DglsslError(f"{self.save}: --save writes a model, so end the name in .safetensors")


@dataclass(frozen=True, kw_only=True)
class PredictRequest(Request):
    scheme: Annotated[
        str | None, option(TRAINING, "NAME", "How labels are used: frozen (the default), finetune or joint.")
    ] = None

    @property
    def finetunes_saved(self) -> bool:
        return self.model is not None and self.scheme == "finetune"


@dataclass(frozen=True, kw_only=True)
class AnomalyRequest(Request):
    label: Annotated[
        list[str] | None, option(COLUMNS, "COL", "Marks known anomalies, to score by; never trained on.")
    ] = None
    method: Annotated[str | None, option(TRAINING, "NAME", f"A detector; {DETECTOR} by default.")] = None
    minutes: Annotated[float | None, typer.Option(hidden=True)] = None

    def __post_init__(self) -> None:
        if self.asks_for_auto:
            raise DglsslError(f"auto does not choose among detectors; the default --method is {DETECTOR}")
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class LinkRequest(Request):
    k: Annotated[int, option(FILES, "N", "How many links for each node; 10 by default.", "-k")] = 10
    method: Annotated[
        str | None, option(TRAINING, "NAME", "One from dglssl list; by default sgl, or gae with features.")
    ] = None
    minutes: Annotated[float | None, typer.Option(hidden=True)] = None

    def __post_init__(self) -> None:
        if self.asks_for_auto:
            raise DglsslError("auto does not choose by links; dglssl compare --protocol links ranks methods")
        if self.k < 1:
            raise DglsslError(f"-k must be at least 1, not {self.k}")
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class CompareRequest(Source):
    report: Annotated[Path | None, option(FILES, "FILE", "Write a page with charts: .html.")] = None
    output: Annotated[
        Path | None, option(FILES, "FILE", "Write the table: .csv or .parquet.", "--output", "-o")
    ] = None
    method: Annotated[
        list[str] | None,
        option(TRAINING, "NAME", "May be repeated. The default is a shortlist for the data."),
    ] = None
    code: Annotated[
        Path | None, option(TRAINING, "FILE", "Run a Python file that registers your method.")
    ] = None
    set: Annotated[
        list[str] | None, option(TRAINING, "KEY=VALUE", "For each method that takes it. May be repeated.")
    ] = None
    seeds: Annotated[int, option(TRAINING, "N", "How many times each method runs; 3 by default.")] = 3
    protocol: Annotated[str | None, option(TRAINING, "NAME", "Such as linear, clustering or links.")] = None
    fresh: Annotated[bool, option(TRAINING, None, "Do not resume an interrupted run.", "--fresh")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_settings(self.set or ())
        if self.report:
            check_page(self.report)
        if self.output:
            check_table(self.output)

    @property
    def names_a_dataset(self) -> bool:
        path = self.edges.expanduser()
        return str(path.parent).lower() in (".", "tu") and not (path.exists() or path.suffix)

    @property
    def _inputs(self) -> dict[str, Path | None]:
        return super()._inputs | {"EDGES": None if self.names_a_dataset else self.edges, "--code": self.code}

    @property
    def _outputs(self) -> dict[str, Path | None]:
        return {"-o": self.output, "--report": self.report}
