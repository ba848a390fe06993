"""The table of shared parts in docs/adding-a-method.md names only what is there."""

import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "adding-a-method.md"


def test_every_listed_part_can_be_imported():
    table = PAGE.read_text(encoding="utf-8").split("| From `dglssl.` |")[1].split("\n\n")[0]
    rows = [re.findall(r"`([\w.]+)`", row) for row in table.splitlines()[2:]]
    listed = [(module, name) for module, *names in rows for name in names]
    assert listed and not [
        each for each in listed if not hasattr(import_module(f"dglssl.{each[0]}"), each[1])
    ]
