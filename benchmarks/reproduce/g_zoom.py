"""G-Zoom on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "cora": (
        "The cause is not established: there is no authors' code to check the settings or the protocol "
        "against, and the diffusion here is sparse. The best of 39 other trials validated only 0.2 higher."
    ),
    "citeseer": (
        "The cause is not established: there is no authors' code to check the settings or the protocol "
        "against, and the diffusion here is sparse. The best of 31 other trials gained nothing on fresh "
        "seeds."
    ),
}
ROWS = citation_rows(84.7, 74.2, 81.2, misses=MISSES)

if __name__ == "__main__":
    reproduce("g-zoom", ROWS)
