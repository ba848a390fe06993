"""HTC on four TU sets. Its authors' code took the best test score over epochs and three classifiers."""

from benchmarks.runner import SURVEY, Row, reproduce
from benchmarks.runner.rows import LABEL_COUNTS

ON_TEST = (
    "The authors' code took the best test score over epochs and three classifiers, where this is the last "
    "epoch under one SVM. Longer runs, a fourth layer on MUTAG and a higher rate on IMDB validated no "
    "better."
)
ROWS = [
    Row("mutag", 91.8, SURVEY, miss=ON_TEST),
    Row("proteins", miss=LABEL_COUNTS),
    Row("imdb-binary", 73.3, SURVEY, miss=ON_TEST),
    Row("nci1", control_seeds=1),
]

if __name__ == "__main__":
    reproduce("htc", ROWS)
