"""Which rows of an embedding are drawn, and where."""

import numpy as np

from dglssl.data import Data
from dglssl.evaluation.embeddings import unit_rows

MOST_POINTS = 2000
LABELLED_SHARE = 0.75  # of the points, so that a few labels among many rows still show
PERPLEXITY = 30
FEWEST_FOR_TSNE = 10


def drawn_rows(data: Data, most: int = MOST_POINTS) -> np.ndarray:
    """At most `most` rows, in a shuffled order, so that no class hides another."""
    labelled = data.labels.known if data.labels else np.zeros(len(data), bool)
    rows = np.random.default_rng(0).permutation(len(data))
    favoured = labelled[rows] & (labelled[rows].cumsum() <= LABELLED_SHARE * most)
    return rows[np.sort(np.argsort(~favoured, kind="stable")[:most])]


def flatten(z: np.ndarray) -> np.ndarray:
    """Two coordinates a row, by t-SNE, which keeps clusters apart where a projection would overlay them."""
    from sklearn.manifold import TSNE

    z = unit_rows(z.astype(np.float64)) if z.shape[1] > 2 else z
    left, sizes, _ = np.linalg.svd(z - z.mean(axis=0), full_matrices=False)
    components = np.pad(left * sizes, ((0, 0), (0, 2)))
    start = components[:, :2]
    if len(z) < FEWEST_FOR_TSNE or start[:, 1].std() < 1e-6:  # nothing to unfold
        return start
    tsne = TSNE(
        perplexity=min(PERPLEXITY, len(z) / 4),
        init=1e-4 * start / start[:, 0].std(),
        max_iter=450,
        angle=0.8,
        random_state=0,
    )
    return np.asarray(tsne.fit_transform(components[:, :50]))
