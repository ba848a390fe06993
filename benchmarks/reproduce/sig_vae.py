"""SIG-VAE on the citation graphs, trained jointly with the labels, and on their held-out links."""

from benchmarks.runner import Row, citation_rows, reproduce

SOURCE = "Hasanzadeh et al. 2019"
DOTS = {"decoder": "inner-product"}
SHORT = (
    "Likely too few draws and steps: 2 draws for 50 epochs on one split of the links, where the authors' "
    "released settings, for another graph, have 2,150 for 1,500 or more. The best of 46 other trials "
    "validated only 0.1 higher, and this split's test links score 1 to 2 below its validation links."
)
ROWS = [
    *citation_rows(79.7, 70.4, 79.3, scheme="joint"),
    Row("cora", 96.04, SOURCE, protocol="links", preset="cora-links"),
    Row("citeseer", 96.43, SOURCE, protocol="links", preset="citeseer-links", miss=SHORT),
    Row("pubmed", 97.01, SOURCE, protocol="links", preset="pubmed-links"),
    Row("cora", 94.37, SOURCE, protocol="links", preset="cora-links", options=DOTS),
    Row("citeseer", 95.90, SOURCE, protocol="links", preset="citeseer-links", options=DOTS, miss=SHORT),
]

if __name__ == "__main__":
    reproduce("sig-vae", ROWS)
