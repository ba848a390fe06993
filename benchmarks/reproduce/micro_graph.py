"""MICRO-Graph on four TU sets. Its paper has figures for molecular benchmarks alone."""

from benchmarks.runner import Row, reproduce

LEVEL = (
    "The untrained encoder is already level with most trained ones on these 188 graphs. A longer run "
    "validated no better."
)
ROWS = [
    Row("mutag", miss=LEVEL),
    Row("proteins"),
    Row("imdb-binary"),
    Row("nci1", control_seeds=1),
]

if __name__ == "__main__":
    reproduce("micro-graph", ROWS)
