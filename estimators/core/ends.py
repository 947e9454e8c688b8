"""Whether a path stops before its models have stopped changing."""

import numpy as np

from .least_squares import full_model
from .method import Axis
from .paths import LinearPath, Path

_SLIGHT = 0.05
"""A change of fit is immaterial below this share of the fit's own variance, which is df·σ²."""

_SLIGHT_DEVIANCE = 0.1


def is_near_end(path: Path, point: int, share: float) -> bool:
    """Whether a model is within this share of the grid from its end, or is the same as the model there."""
    last, each = len(path.grid) - 1, len(path) // len(path.grid)
    if point // each >= last - int(share * last):
        return True
    return isinstance(path, LinearPath) and path.coef[point].tobytes() == path.coef[point % each - each].tobytes()


def loses_to_full_model(path: LinearPath) -> bool:
    """Whether Cp prefers the full model to the last of a path of subsets. Scores need not fall on the way there."""
    sample, size = path.sample, np.count_nonzero(path.coef[-1])
    if not size < sample.n_varying < sample.n - sample.fit_intercept:
        return False
    full, gram = sample.shared(full_model), sample.gram
    explained = full.path.coef[0].dot(gram.xy)
    variance = max(gram.yy - explained, 1e-13 * gram.yy) / full.residual_df  # a difference has no more digits
    return bool(size < full.rank and explained - path.coef[-1].dot(gram.xy) > 2 * (full.rank - size) * variance)


def is_cut_short(path: Path, point: int, axis: Axis) -> bool:
    """Whether going on from the path's end could change the fit materially.

    Where a grid value has several models, this follows those of the same kind as `point`.
    """
    along_penalty = axis in ("lam", "shrinkage")
    if (along_penalty and path.grid[-1] == 0) or (axis == "size" and path.grid[-1] >= path.sample.rank):
        return False
    each = len(path) // len(path.grid)
    deviance = path.deviance[point % each :: each]
    slight = _SLIGHT_DEVIANCE
    if isinstance(path, LinearPath):
        df = path.df[point % each - each]
        if _is_nearly_full(path, deviance[-1], df):
            return False
        slight = _SLIGHT * df * deviance[-1] / max(path.sample.n - df, 1)
    return not (along_penalty and _has_settled(path.grid, deviance, slight))


def _is_nearly_full(path: LinearPath, rss: float, df: float) -> bool:
    """Whether a model with this RSS is all but least squares on every column."""
    sample = path.sample
    if rss <= 1e4 * sample.least_rss:
        return True
    full = sample.standardised.shared(full_model)
    if full.residual_df < 1:
        return df > sample.n - 1.5 and rss <= 1e-3 * sample.yy
    least = full.path.deviance[0]
    return rss - least <= _SLIGHT * df * least / full.residual_df


def _has_settled(penalties: np.ndarray, deviance: np.ndarray, slight: float) -> bool:
    """Whether the last halving of the penalty still moved the fit, but barely."""
    earlier = np.flatnonzero(penalties >= 2 * penalties[-1])
    if not len(earlier):
        return False
    change = abs(deviance[earlier[-1]] - deviance[-1])
    return bool(0 < change <= min(slight, 0.01 * (deviance[0] - deviance[-1])) or deviance[-1] == 0)
