"""SimP-GCN on the citation graphs, trained jointly."""

from benchmarks.runner import citation_rows, reproduce

MISSES = {
    "citeseer": (
        "The cause is not established. The best of 41 other trials, the authors' pretext weight and link "
        "bias among the choices, validated only 0.3 higher."
    ),
    "pubmed": (
        "The cause is not established: the authors' settings, at half their width, validated 7 points "
        "below the preset. Their code binarises the features for the feature graph and activates before "
        "it mixes, and this follows the paper."
    ),
}
ROWS = citation_rows(82.8, 72.6, 81.1, scheme="joint", misses=MISSES)

if __name__ == "__main__":
    reproduce("simp-gcn", ROWS)
