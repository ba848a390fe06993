"""S2GRL on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "cora": (
        "The cause is not established: there is no authors' code to check the classifier, the sampling or "
        "the protocol against. Two layers, and a longer run on smaller features, validated no better."
    ),
    "pubmed": (
        "The cause is not established: there is no authors' code to check the classifier, the sampling or "
        "the protocol against. Twice the width for twice the epochs, at two feature scales, validated no "
        "better."
    ),
}
ROWS = citation_rows(83.7, 72.1, 82.4, misses=MISSES)

if __name__ == "__main__":
    reproduce("s2grl", ROWS)
