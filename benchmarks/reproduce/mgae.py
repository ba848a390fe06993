"""MGAE's clusters of Cora and Citeseer."""

from benchmarks.runner import Row, reproduce

SOURCE = "Park et al. 2019 (GALA)"
MISS = (
    "The solved layers add little to smoothing along the edges: random layers before the same spectral step "
    "match the classes nearly as well. The preset is the best of 15 trials on validation."
)
SMOOTHING = "The solved layers add nothing to smoothing along the edges, which random layers do as well."
ROWS = [
    Row("cora", 51.1, SOURCE, protocol="clustering"),
    Row("cora", 68.4, SOURCE, protocol="clustering", metric="matched accuracy", miss=MISS),
    Row("citeseer", 41.2, SOURCE, protocol="clustering", control_seeds=1, miss=SMOOTHING),
    Row(
        "citeseer",
        66.1,
        SOURCE,
        protocol="clustering",
        metric="matched accuracy",
        control_seeds=1,
        miss=SMOOTHING,
    ),
]

if __name__ == "__main__":
    reproduce("mgae", ROWS)
