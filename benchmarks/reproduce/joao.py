"""JOAO on four TU sets. The figures are those of the first version, with one head."""

from benchmarks.runner import Row, reproduce
from benchmarks.runner.rows import LABEL_COUNTS

SOURCE = "You et al. 2021"
ROWS = [
    Row("mutag", 87.35, SOURCE),
    Row("proteins", 74.55, SOURCE, miss=LABEL_COUNTS),
    Row("imdb-binary", 70.21, SOURCE),
    Row("nci1", 78.07, SOURCE, control_seeds=1),
]

if __name__ == "__main__":
    reproduce("joao", ROWS)
