"""From a path to its bytes or its text."""

from __future__ import annotations

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dglssl.errors import DglsslError


def existing(given: object) -> Path:
    """The path, unless it is missing or meant for another function."""
    if not isinstance(given, str | os.PathLike):
        raise DglsslError(
            f"expected a file name, not a {type(given).__name__}; dglssl.as_data takes graph objects"
        )
    path = Path(given).expanduser()
    if not os.path.exists(path):
        bare = str(given) == path.stem
        hint = f"; if it is a benchmark, use dglssl.datasets.load({str(given)!r})" if bare else ""
        raise DglsslError(f"{path}: no such file{hint}")
    if suffix(path) == ".safetensors":
        raise DglsslError(
            f"{path}: this is a saved model, not a graph; open it with dglssl.restore or --model"
        )
    if suffix(path) in (".mol2", ".pdb", ".pdbqt", ".xyz", ".cif", ".inchi"):
        raise DglsslError(f"{path}: {suffix(path)} files are not read; save molecules as SDF or SMILES")
    return path


def suffix(path: Path) -> str:
    """The suffix that tells the format: lower case, and looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


@contextmanager
def parsing(path: Path, form: str) -> Iterator[None]:
    """Whatever a library raises on a damaged file becomes one line."""
    try:
        yield
    except (DglsslError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise DglsslError(f"{path}: cannot be read as {form}: {cause}") from error


def read_bytes(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DglsslError(f"{path}: cannot be opened: {error.strerror}") from error
    if content.startswith(b"\x1f\x8b"):
        with parsing(path, "gzip"):
            content = gzip.decompress(content)
    if not content:
        raise DglsslError(f"{path}: the file is empty")
    return content


def read_text(path: Path) -> str:
    """The file's text, with every line ending in a line feed."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise DglsslError(
            f"{path}, line {line}: a NUL character, so this is not plain text; "
            "save the table as CSV in UTF-8, .xlsx or .parquet"
        )
    return text
