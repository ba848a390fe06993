"""HCL on four TU sets. None of its published figures has been checked against the paper."""

from benchmarks.runner import Row, reproduce
from benchmarks.runner.rows import LABEL_COUNTS

ROWS = [
    Row("mutag"),
    Row("proteins", miss=LABEL_COUNTS),
    Row("imdb-binary"),
    Row("nci1", control_seeds=1),
]

if __name__ == "__main__":
    reproduce("hcl", ROWS)
