"""Stability selection (Meinshausen and Bühlmann, 2010): keep the features that the lasso picks in most subsamples."""

import copy
import math
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices, Mask
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.folds import Random
from shrinklab.estimators.core.method import Options, method
from shrinklab.estimators.core.paths import LinearPath, Path
from shrinklab.estimators.core.sample import Sample

from .given_support import refit
from .lasso import lasso
from .logistic_lasso import logistic_lasso
from .stepwise import sizes_up_to

Threshold = Annotated[
    Literal["tuned"] | Annotated[float, Field(gt=0, le=1)],
    Field(description="the selection rate that keeps a feature; or tuned, for a criterion to pick the size"),
]


def _is_tuned(options: Options) -> bool:
    return options["threshold"] == "tuned"


@method(
    axis=lambda options: "size" if _is_tuned(options) else "none",
    task=lambda options: "regression" if _is_tuned(options) else "any",
    takes=("rng",),
)
def stability(
    sample: Sample,
    grid: Indices | None = None,
    *,
    rng: Random,
    threshold: Threshold = 0.6,
    subsamples: Annotated[int, Field(ge=1, le=100_000, description="how many are drawn, without replacement")] = 100,
    share: Annotated[float, Field(gt=0, lt=1, description="a subsample's share of the rows")] = 0.5,
    q: Annotated[
        float | None,
        Field(gt=0, description="features that a subsample may select along the path, on average; √(0.8p) if unset"),
    ] = None,
) -> Path:
    """The unpenalised fit on the features whose greatest selection rate along the lasso's path reaches `threshold`."""
    rates = _selection_rates(sample, rng, subsamples, share, q or max(math.sqrt(0.8 * sample.n_varying), 1))
    greatest = rates.max(axis=0)
    if threshold != "tuned":
        return replace(refit(sample, greatest >= threshold), importance=greatest)
    sample, order = sample.standardised, np.lexsort((-rates.mean(axis=0), -greatest))
    sizes = sizes_up_to(sample, None) if grid is None else grid
    coef, _, condition = kernels.forward_path(sample.gram, sizes, order)
    return LinearPath(sample, sizes, coef, condition=condition, importance=greatest)


def _selected_so_far(used: Mask) -> Indices:
    """How many features a path has used at each penalty or before."""
    return np.logical_or.accumulate(used[:, used.any(axis=0)]).sum(axis=1)


def _selection_rates(sample: Sample, rng: Random, subsamples: int, share: float, q: float) -> Array:
    """The share of subsamples that select each feature, along the whole sample's grid, while they average q or fewer.

    A subsample nearly always passes q before the whole sample passes 1.5q, so the rest of the grid is seldom needed.
    """
    if not 1 <= (kept := int(share * sample.n + 1e-9)) < sample.n:
        raise BadData(f"share={share} of {sample.n} rows leaves a subsample empty. Raise it.")
    select = logistic_lasso if sample.classes else lasso
    whole = select(sample)
    likely = whole.grid[: 2 + np.count_nonzero(_selected_so_far(whole.used) <= 1.5 * q)]
    for grid, draws in ((likely, rng), (whole.grid, copy.deepcopy(rng))):
        counts, selected = np.zeros((len(grid), sample.p), np.int32), np.zeros(len(grid))
        for _ in range(subsamples):
            part = sample.without(np.sort(draws.permutation(sample.n)[kept:]))
            used = select(part, grid * part.share).used
            counts += used
            selected += _selected_so_far(used)
        within = np.count_nonzero(selected / subsamples <= q)
        if within < len(grid) or len(grid) == len(whole.grid):
            break
    return counts[: max(within, 1)] / subsamples
