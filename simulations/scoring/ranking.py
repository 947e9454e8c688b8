"""How well an ordering of the features puts the true ones first."""

import numpy as np

from shrinklab.simulations.design import Array


def ranking_auc(importance: Array, true: np.ndarray, most_false: int | None = None) -> float | None:
    """The area under the ROC curve of the features, up to `most_false` false positives and scaled to 1.

    Tied features give a straight piece of the curve. None unless some features are true and some are not.
    """
    real, null = importance[true], importance[~true]
    null.sort()
    if not (len(real) and len(null)):
        return None
    limit = min(most_false or len(null), len(null))
    not_above, below = null.searchsorted(real, "right"), null.searchsorted(real, "left")
    if limit == len(null):
        pairs = 2 * len(real) * limit
        return 1 - (pairs - sum((not_above + below).tolist())) / pairs
    ahead, level = len(null) - not_above, len(null) - below
    # A true feature is found at a point that is uniform between the nulls ahead of it and those level with it too.
    within = np.clip(limit - ahead, 0, level - ahead)
    areas = np.maximum(limit - level, 0) + within**2 / (2 * np.maximum(level - ahead, 1))
    return float(areas.mean() / limit)
