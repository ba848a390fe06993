"""AFGRL on the citation graphs, for which its paper has no figure, and on Amazon Photo."""

from benchmarks.runner import Row, citation_rows, reproduce

SHORT = (
    "Likely too little training: 70 steps of 128 nodes and their neighbours, where the authors' code runs up "
    "to 5,000 on the whole graph and picks one on validation labels. The best of 8 other short runs gained "
    "nothing on fresh seeds."
)
ROWS = [*citation_rows(), Row("amazon-photo", 93.22, "Lee et al. 2022", miss=SHORT)]

if __name__ == "__main__":
    reproduce("afgrl", ROWS)
