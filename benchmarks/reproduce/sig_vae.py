"""SIG-VAE on the citation graphs, trained jointly with the labels, and on their held-out links."""

from benchmarks.runner import Row, citation_rows, reproduce

SOURCE = "Hasanzadeh et al. 2019"
DOTS = {"decoder": "inner-product"}
SHORT = (
    "Likely too few draws and steps: at most 3 draws for 100 epochs on one split of the links, where the "
    "authors' released settings, for another graph, have 2,150 for 1,500 or more. Wider codes with the "
    "Bernoulli-Poisson decoder, and more epochs or decay with the inner product, validated no better."
)
ROWS = [
    *citation_rows(79.7, 70.4, 79.3, scheme="joint"),
    Row("cora", 96.04, SOURCE, protocol="links", preset="cora-links", miss=SHORT),
    Row("citeseer", 96.43, SOURCE, protocol="links", preset="citeseer-links", miss=SHORT),
    Row("pubmed", 97.01, SOURCE, protocol="links", preset="pubmed-links"),
    Row("cora", 94.37, SOURCE, protocol="links", preset="cora-links", options=DOTS),
    Row("citeseer", 95.90, SOURCE, protocol="links", preset="citeseer-links", options=DOTS, miss=SHORT),
]

if __name__ == "__main__":
    reproduce("sig-vae", ROWS)
