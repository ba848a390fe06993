"""GGD on the citation graphs."""

from benchmarks.runner import citation_rows, reproduce

ROWS = citation_rows(83.9, 73.0, 81.3, source="Zheng et al. 2022")

if __name__ == "__main__":
    reproduce("ggd", ROWS)
