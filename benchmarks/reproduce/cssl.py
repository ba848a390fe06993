"""CSSL on four TU sets, trained jointly and scored by its own head on a stratified 60/20/20 split.

Validation graphs pick the epoch, and test labels reach only the score. The published figures do not
compare: they are for an 80/10/10 split.
"""

from benchmarks.runner import Row, reproduce

SHORT = (
    "The cause is not established. The head has at most 20 epochs, where the control is a probe that is "
    "fitted to convergence, on one small split. More epochs gained 8 points on PROTEINS's validation "
    "graphs, 1 on IMDB's and none on MUTAG's; NCI1 was not tuned."
)
ROWS = [
    Row("mutag", scheme="joint", miss=SHORT),
    Row("proteins", scheme="joint", miss=SHORT),
    Row("imdb-binary", scheme="joint", miss=SHORT),
    Row("nci1", scheme="joint", control_seeds=1, miss=SHORT),
]

if __name__ == "__main__":
    reproduce("cssl", ROWS)
