"""IGSD on four TU sets."""

from benchmarks.runner import SURVEY, Row, reproduce

UNCONFIRMED = (
    "The cause is not established: the authors' settings are not confirmed, and their code trains another "
    "loss than their paper's. Three times the epochs, and five layers, validated no better."
)
ROWS = [
    Row("mutag", 90.2, SURVEY, miss=UNCONFIRMED),
    Row("proteins"),
    Row("imdb-binary", 74.7, SURVEY),
    Row("nci1", 75.4, SURVEY, control_seeds=1),
]

if __name__ == "__main__":
    reproduce("igsd", ROWS)
