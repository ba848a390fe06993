"""GCA on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "pubmed": (
        "The cause is not established, and the authors give no settings for this graph. The preset is the "
        "best of 15 trials on validation."
    ),
}
ROWS = citation_rows(81.2, 71.8, 82.8, misses=MISSES)

if __name__ == "__main__":
    reproduce("gca", ROWS)
