"""CG3 on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "cora": (
        "The cause is not established. The preset is the best of 37 trials on validation. The authors give "
        "settings for Citeseer alone, 1,024 wide for 1,000 epochs, against 128 and 160 here."
    ),
}
ROWS = citation_rows(83.4, 73.6, 80.2, misses=MISSES)

if __name__ == "__main__":
    reproduce("cg3", ROWS)
