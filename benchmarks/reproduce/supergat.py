"""SuperGAT on the citation graphs, trained jointly with the labels."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "pubmed": (
        "The cause is not established. The authors train for up to 479 epochs, against 60 here, but no run "
        "of 100 validated better. The preset is the best of 16 trials."
    ),
}
ROWS = citation_rows(84.3, 72.6, 81.7, scheme="joint", misses=MISSES)

if __name__ == "__main__":
    reproduce("supergat", ROWS)
