"""GraphMAE on the citation graphs, and on MUTAG."""

from benchmarks.runner import Row, citation_rows, reproduce

SOURCE = "Hou et al. 2022"
MISSES = {
    "cora": (
        "Likely too short and narrow: 256 wide for 80 epochs, against the authors' 512 for 1,500, which "
        "are the preset cora-paper and not measured here. A wider short run, and 300 epochs with their "
        "feature scale and decay, validated no better."
    ),
    "citeseer": (
        "Likely too small: one GCN layer, 256 wide, for 30 epochs, against the authors' two GAT layers of "
        "512 for 300. Of three runs at their width, the best validated 0.6 higher on one seed, at seven "
        "times the cost."
    ),
    "pubmed": (
        "Likely too short and narrow: 256 wide for 80 epochs, against the authors' 1,024 for 1,000, which "
        "is not measured here. One GCN layer of 512 validated no better."
    ),
}
ROWS = [*citation_rows(84.2, 73.4, 81.1, source=SOURCE, misses=MISSES), Row("mutag", 88.19, SOURCE, seeds=5)]

if __name__ == "__main__":
    reproduce("graphmae", ROWS)
