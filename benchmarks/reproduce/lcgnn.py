"""LCGNN on four TU sets, trained jointly and scored by its own head on a stratified 60/20/20 split.

Validation graphs pick the epoch, and test labels reach only the score. The published figures do not
compare: they train on 80 or 90% of the graphs, and the authors' code picks no epoch on validation data.
"""

from benchmarks.runner import Row, reproduce

SHORT = (
    "The cause is not established. The head has at most 40 epochs, where the control is a probe that is "
    "fitted to convergence, on one split. More epochs gained 4 points on PROTEINS's validation graphs; "
    "NCI1 was not tuned."
)
ROWS = [
    Row("mutag"),
    Row("proteins", miss=SHORT),
    Row("imdb-binary"),
    Row("nci1", control_seeds=1, miss=SHORT),
]

if __name__ == "__main__":
    reproduce("lcgnn", ROWS)
