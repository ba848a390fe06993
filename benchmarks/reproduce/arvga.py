"""ARVGA on the citation graphs, and on their held-out links."""

from benchmarks.runner import Row, citation_rows, reproduce

SOURCE = "Pan et al. 2018"
ROWS = [
    *citation_rows(79.5, 66.0, 81.5, source="Li et al. 2023"),
    Row("cora", 92.4, SOURCE, protocol="links", preset=None),
    Row("citeseer", 92.4, SOURCE, protocol="links", preset="citeseer-links"),
    Row("pubmed", 96.5, SOURCE, protocol="links", preset=None),
    Row("cora", 92.6, SOURCE, protocol="links", metric="AP", preset=None),
    Row("citeseer", 93.0, SOURCE, protocol="links", metric="AP", preset="citeseer-links"),
    Row("pubmed", 96.8, SOURCE, protocol="links", metric="AP", preset=None),
]

if __name__ == "__main__":
    reproduce("arvga", ROWS)
