"""Laying mentions out on a plane, like beside like, as in TFP's Figure 4."""

import numpy as np

from spanseed.engine.decoding.chain import Scores

MIN_POINTS, MAX_POINTS = 10, 600
_PERPLEXITY = 30


def lay_out(vectors: Scores) -> Scores:
    """[mentions, width] to [mentions, 2], by t-SNE."""
    from sklearn.manifold import TSNE  # it takes seconds to import

    perplexity = min(_PERPLEXITY, (len(vectors) - 1) / 3)
    layout = TSNE(perplexity=perplexity, init="random", max_iter=500, random_state=0)
    return np.asarray(layout.fit_transform(vectors), dtype=np.float64)
