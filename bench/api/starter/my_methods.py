"""Your own methods. Editing this file recomputes the cells that use it, and no others."""

import numpy as np

from shrinklab.estimators import LinearPath, Sample, method


@method(axis="size")
def screening(sample: Sample, grid: np.ndarray | None = None, *, max_size: int = 15) -> LinearPath:
    """Least squares on the k columns most correlated with y, for each k. Any criterion can then choose k."""
    sizes = np.arange(min(max_size, sample.rank) + 1) if grid is None else grid
    ranked = np.argsort(-np.abs(sample.response @ sample.Z))
    coef = np.zeros((len(sizes), sample.p))
    for row, size in zip(coef, sizes, strict=True):
        chosen = ranked[:size]
        row[chosen] = np.linalg.lstsq(sample.Z[:, chosen], sample.response)[0]
    return LinearPath(sample, sizes, coef)
