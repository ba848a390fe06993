"""The compiled inner loop of `diffusion`. It stands apart so that numba loads only when it is needed."""

import numba
import numpy as np


@numba.njit(nogil=True, cache=True)
def push_rows(
    starts: np.ndarray,
    neighbours: np.ndarray,
    chances: np.ndarray,
    root_degrees: np.ndarray,
    coefficients: np.ndarray,
    first: int,
    last: int,
    top_k: int,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows first:last as CSR arrays. Mass spreads hop by hop for as long as it can still matter."""
    count = len(starts) - 1
    total, arriving = np.zeros(count), np.zeros(count)
    # Unsigned, so that numba does not test each index for counting from the end.
    touched, frontier = np.empty(count, np.uint32), np.empty(count, np.uint32)
    reached = np.empty(count + 1, np.uint32)
    mass = np.empty(count)
    values, cols = np.empty((last - first) * top_k, np.float32), np.empty((last - first) * top_k, np.int64)
    ends = np.zeros(last - first + 1, np.int64)

    for row in range(first, last):
        frontier[0], mass[0], active, seen = row, 1.0, 1, 0
        remaining = coefficients.sum()
        for hop in range(len(coefficients)):
            remaining -= coefficients[hop]
            found = 0
            for place in range(active):
                node = frontier[place]
                if total[node] == 0:
                    touched[seen] = node
                    seen += 1
                total[node] += max(coefficients[hop] * mass[place], 1e-30)
                if hop == 0 or mass[place] * remaining >= tolerance * (starts[node + 1] - starts[node]):
                    for arc in range(starts[node], starts[node + 1]):
                        reached[found] = other = neighbours[arc]
                        found += arriving[other] == 0  # a branch here would be mispredicted half the time
                        arriving[other] += max(mass[place] * chances[arc], 1e-30)
            for place in range(found):
                frontier[place], mass[place] = reached[place], arriving[reached[place]]
                arriving[reached[place]] = 0
            active = found

        for place in range(seen):
            mass[place] = -total[touched[place]] * root_degrees[row] / root_degrees[touched[place]]
            total[touched[place]] = 0
        end = ends[row - first]
        for place in _smallest(mass[:seen], top_k):
            values[end], cols[end] = -mass[place], touched[place]
            end += 1
        ends[row - first + 1] = end
    return values[: ends[-1]], cols[: ends[-1]], ends


@numba.njit(nogil=True, cache=True)
def _smallest(keys: np.ndarray, k: int) -> np.ndarray:
    """Where the k smallest are, in rising order. Sorting them all would cost more than the spreading."""
    bound = np.partition(keys, k - 1)[k - 1] if len(keys) > k else np.inf
    places = np.flatnonzero(keys <= bound)
    return places[np.argsort(keys[places])[:k]]
