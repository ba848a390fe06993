"""The parts of the docs that are made from the registry and from `results/*.csv`.

A page marks a part's place with `<!-- table: NAME -->` and `<!-- end -->`. NAME is a CSV file's, "scores" for
all the reproductions, "zoo" for the list of methods, or "family-" and a family of them.
"""

import re
from pathlib import Path

from benchmarks import store
from benchmarks.tables import catalogue, scores, timings

PLACE = re.compile(r"<!-- table: ([\w-]+) -->\n.*?<!-- end -->", re.DOTALL)
DOCS = sorted((Path(__file__).parents[2] / "docs").rglob("*.md"))
PAGES = [page for page in DOCS if PLACE.search(page.read_text("utf-8"))]


def filled(page: str) -> str:
    return PLACE.sub(lambda place: f"<!-- table: {place[1]} -->\n{section(place[1])}\n<!-- end -->", page)


def section(name: str) -> str:
    if name == "zoo":
        return catalogue.index()
    if name.startswith("family-"):
        return catalogue.family(name.removeprefix("family-"))
    if name == "scores":
        return scores.section()
    records = store.read_csv(store.RESULTS / f"{name}.csv")
    return timings.section(records) if records else "Not measured yet."
