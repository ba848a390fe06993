"""GCA on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "pubmed": (
        "The cause is not established, and the authors give no settings for this graph. The preset scores "
        "85.1 on the validation nodes, well above the figure; twice the epochs, at temperatures of 0.3 and "
        "0.7, validated lower."
    ),
}
ROWS = citation_rows(81.2, 71.8, 82.8, misses=MISSES)

if __name__ == "__main__":
    reproduce("gca", ROWS)
