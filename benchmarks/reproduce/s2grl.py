"""S2GRL on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "pubmed": (
        "The cause is not established: there is no authors' code to check the classifier, the sampling or "
        "the protocol against. The best of 13 other trials validated only 0.1 higher."
    ),
}
ROWS = citation_rows(83.7, 72.1, 82.4, misses=MISSES)

if __name__ == "__main__":
    reproduce("s2grl", ROWS)
