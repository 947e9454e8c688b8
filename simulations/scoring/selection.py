"""Scoring the features that a fit uses against those that the truth uses."""

import numpy as np

from shrinklab.simulations.design import Array, Scores


def contrasts(slopes: Array) -> Array:
    """What a classifier's slopes say: those of each later class less the first's. Slopes of one score are kept."""
    if slopes.ndim == 1:
        return slopes
    return slopes[1] - slopes[0] if len(slopes) == 2 else slopes[1:] - slopes[0]


def in_use(slopes: Array) -> np.ndarray:
    """Whether each feature has a slope or, among classes, slopes that differ."""
    nonzero = contrasts(slopes).astype(bool)
    return nonzero if nonzero.ndim == 1 else np.asarray(nonzero.any(axis=0))


def selection(slopes: Array, beta: Array | None, missed: int = 0) -> Scores:
    """The measures of a linear fit, which has `missed` any true products. Without `beta` there is only its size."""
    used = in_use(slopes)
    size = int(np.count_nonzero(used))
    if beta is None:
        return {"size": size}
    true = in_use(beta)
    scores = counted(size, int(np.count_nonzero(used & true)), int(np.count_nonzero(true)) + missed)
    has_signs = scores["exact_recovery"] and (np.sign(contrasts(slopes)) == np.sign(contrasts(beta))).all()
    scores["sign_recovery"] = float(has_signs)
    return scores


def counted(size: int, right: int, true: int) -> Scores:
    """The measures of a model of `size` terms, which has `right` of the `true` ones."""
    scores: Scores = {
        "exact_recovery": float(size == right == true),
        "false_positives": size - right,
        "false_negatives": true - right,
        "fdr": (size - right) / max(size, 1),
        "ppv": right / max(size, 1),
        "size": size,
    }
    if true:
        scores["tpr"] = right / true
    return scores
