"""Greedy searches over subsets, each fitted by least squares, and stagewise regression."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.ends import loses_to_full_model
from shrinklab.estimators.core.errors import Singular
from shrinklab.estimators.core.expansion import count_terms, expanded
from shrinklab.estimators.core.method import GridSize, MaxSize, Options, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample

from .grids import geometric

Degree = Annotated[int, Field(ge=1, le=10, description="offer products and powers up to this degree")]

_BEST_FIRST = np.zeros(0, np.int64)
_FIRST_STEPS, _MOST_STEPS = 1000, 10**6


def sizes_up_to(sample: Sample, max_size: int | None) -> Indices:
    """The sizes from 0 to `max_size`, or to the sample's rank if that is less."""
    return np.arange(1 + (sample.rank if max_size is None else min(max_size, sample.rank)))


def _candidates(sample: Sample, degree: int) -> Sample:
    return sample.standardised if degree == 1 else sample.standardised.shared(expanded, degree)


@method(axis="size", reach=lambda n, p, options: count_terms(n, p, options["degree"]))
def forward(sample: Sample, grid: Indices | None = None, *, max_size: MaxSize = None, degree: Degree = 1) -> LinearPath:
    """Add the variable that lowers the RSS most."""
    sample = _candidates(sample, degree)
    sizes = sizes_up_to(sample, max_size) if grid is None else grid
    coef, _, condition = kernels.forward_path(sample.gram_for(sizes[-1]), sizes, _BEST_FIRST)
    return LinearPath(sample, sizes, coef, condition=condition)


def _backward_reach(n: int, p: int, options: Options) -> None:
    if (count := count_terms(n, p, options["degree"])) >= n:
        raise Singular(
            f"Backward search starts from the full model, which needs more rows than its {count} columns; there are "
            f"{n}. Search forward instead."
        )


@method(axis="size", reach=_backward_reach)
def backward(
    sample: Sample, grid: Indices | None = None, *, max_size: MaxSize = None, degree: Degree = 1
) -> LinearPath:
    """From the full model, drop the variable that raises the RSS least."""
    sample = _candidates(sample, degree)
    _backward_reach(sample.n, sample.n_varying, {"degree": 1})
    gram = sample.gram
    _, order, _ = kernels.forward_path(gram, np.array([sample.p]), np.arange(sample.p))
    left = len(order)
    while left > 1:
        kept = order[:left]
        root, _, _ = kernels.whitener(kernels.gram_block(gram, kept), 1.0, 0.0, np.ones(left), 0.0)
        left = kernels.drop_order(root.T @ root, (root @ gram.xy[kept]) @ root, kept, float(sample.total_weight))
    sizes = sizes_up_to(sample, max_size) if grid is None else grid
    coef, _, condition = kernels.forward_path(gram, sizes, order)
    return LinearPath(sample, sizes, coef, condition=condition)


def _larger_sizes(grid: Indices, rank: int, options: Options) -> Indices | None:
    return np.arange(1 + min(2 * grid[-1], rank)) if options["max_size"] is None and grid[-1] < rank else None


@method(axis="size", further=_larger_sizes)
def swap_subset(sample: Sample, grid: Indices | None = None, *, max_size: MaxSize = None) -> LinearPath:
    """Approximate best subsets: no single exchange improves them.

    Sizes first run to n/ln n, or 25 if that is more; or to the full model, if Cp prefers it to the last of those.
    """
    sample = sample.standardised
    if grid is None and max_size is None:
        path = swap_subset(sample, max_size=max(int(sample.n / math.log(sample.n)), 25))
        if not loses_to_full_model(path):
            return path
    grid = sizes_up_to(sample, max_size) if grid is None else grid
    coef, condition = kernels.swap_path(sample.gram_for(2 * grid[-1]), grid)
    return LinearPath(sample, grid, coef, condition=condition)


def _more_steps(grid: Indices, rank: int, options: Options) -> Indices | None:
    if options["max_steps"] is not None or grid[-1] >= _MOST_STEPS:
        return None
    return np.append(grid, np.rint(geometric(grid[-1], 10 * grid[-1], 2 + options["n_points"] // 4)[1:]).astype(int))


@method(axis="steps", further=_more_steps)
def stagewise(
    sample: Sample,
    grid: Indices | None = None,
    *,
    step: Annotated[float, Field(gt=0, le=1, description="the share of a full step that is taken")] = 1.0,
    epsilon: Annotated[float | None, Field(gt=0, description="the longest step, in SDs of y per SD of x")] = None,
    max_steps: Annotated[
        int | None, Field(ge=1, le=10**9, description="steps taken; if unset, 1000 or as many more as are needed")
    ] = None,
    n_points: GridSize = 100,
) -> LinearPath:
    """Regress the residual on the column most correlated with it, and add that to the column's coefficient."""
    sample = sample.standardised
    counts = _step_counts(max_steps or _FIRST_STEPS, n_points) if grid is None else grid
    longest = math.inf if epsilon is None else epsilon * math.sqrt(sample.gram.yy / sample.total_weight)
    return LinearPath(sample, counts, kernels.stagewise_path(sample.gram, counts, float(step), longest))


def _step_counts(max_steps: int, points: int) -> Indices:
    spaced: Array = (max_steps + 1.0) ** np.linspace(0, 1, points) - 1
    return np.unique(np.minimum(np.maximum(np.rint(spaced), np.arange(points)), max_steps)).astype(np.int64)
