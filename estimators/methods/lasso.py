"""The lasso, RSS + λ‖w‖₁, and its relatives."""

import math
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
import scipy
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData, NotConverged
from shrinklab.estimators.core.method import GridSize, Options, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.penalty import Penalty
from shrinklab.estimators.core.refinement import WELL_CONDITIONED
from shrinklab.estimators.core.sample import Sample

from .grids import lower_penalties, on_sparse_grid
from .least_squares import full_model
from .penalised import penalised_slopes

Solver = Annotated[Literal["homotopy", "descent"], Field(description="homotopy or (coordinate) descent")]

_EQUAL = np.zeros(0)

L1_RATIOS = (1.0, 0.5, 0.2)
"""What the elastic net chooses among, at each λ."""


def _homotopy_path(
    sample: Sample,
    grid: Array,
    weights: Array = _EQUAL,
    l2: float = 0.0,
    drops: bool = True,
    mixes: Array | None = None,
) -> LinearPath:
    refit = mixes is not None
    gram = sample.gram_down_to(grid[-1] * weights if len(weights) and grid[-1] else grid[-1])
    coef, refits, knots, events, worst, complete = kernels.homotopy_path(gram, grid, weights, l2, drops, refit)
    if not complete:
        raise NotConverged(
            f"The path has too many variables or knots to follow to lam={grid[-1]:g}. Raise the penalty."
        )
    if mixes is not None:
        coef = np.matmul(np.column_stack([mixes, 1 - mixes]), np.stack([coef, refits], axis=1)).reshape(-1, sample.p)
    condition: float | Array = 1.0
    if worst > WELL_CONDITIONED and not l2 and (refit or grid[-1] == 0):
        condition = np.where(np.outer(grid, 1.0 if mixes is None else mixes).ravel() == 0, worst, 1.0)
    return LinearPath(sample, grid, coef, knots=knots, events=events, condition=condition)


@method(further=lower_penalties)
def lasso(
    sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 100, solver: Solver = "homotopy"
) -> LinearPath:
    """RSS + λ‖w‖₁, along λ."""
    descends = solver == "descent" or _is_large_wide_fold(sample)
    return on_sparse_grid(partial(_descent_path if descends else _homotopy_path, sample), sample, grid, n_lams)


def _is_large_wide_fold(sample: Sample) -> bool:
    """Its knots, which nobody reads, far outnumber the grid's points, and each costs a pass over all the columns."""
    is_plain = sample.standardize and sample.weights is None
    return sample.share < 1 and is_plain and sample.n >= 300 and sample.p >= 3 * sample.n


@method(further=lower_penalties)
def lars(sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 100) -> LinearPath:
    """Least angle regression, indexed by λ = twice the active variables' common correlation."""
    return on_sparse_grid(partial(_homotopy_path, sample, drops=False), sample, grid, n_lams)


def _one_ridge(n: int, p: int, options: Options) -> None:
    if options["l1_ratio"] is not None and options["l2"] is not None:
        raise BadData("Give either l1_ratio or l2, not both.")


@method(reach=_one_ridge, further=lower_penalties)
def elastic_net(
    sample: Sample,
    grid: Array | None = None,
    *,
    l1_ratio: Annotated[
        float | None, Field(gt=0, le=1, description="glmnet's alpha, the L1 term's share; tuned if unset")
    ] = None,
    l2: Annotated[float | None, Field(ge=0, description="a fixed weight for ‖w‖², in place of l1_ratio")] = None,
    n_lams: GridSize = 100,
) -> LinearPath:
    """RSS + λ‖w‖₁ + l2·‖w‖², along λ. Unless it is given, l2 = λ(1 − α)/(2α·s_y) for the `l1_ratio` α."""
    _one_ridge(sample.n, sample.p, {"l1_ratio": l1_ratio, "l2": l2})
    if l2 is not None or l1_ratio == 1:
        ridge = float(l2 or 0) * sample.share
        path = on_sparse_grid(partial(_homotopy_path, sample, l2=ridge), sample, grid, n_lams)
        return replace(path, trace=partial(_ridged_df, path, np.full(len(path), ridge))) if ridge else path
    ratios = np.array(L1_RATIOS if l1_ratio is None else [l1_ratio])
    ridges = (1 - ratios) / (2 * ratios * (math.sqrt(sample.yy / sample.total_weight) or 1.0))

    def solve(lams: Array) -> LinearPath:
        coef = np.stack([_at_ridge(sample, lams, ridge) for ridge in ridges], axis=1)
        path = LinearPath(sample, lams, coef.reshape(-1, sample.p))
        return replace(path, trace=partial(_ridged_df, path, np.outer(lams, ridges).ravel()))

    return on_sparse_grid(solve, sample, grid, n_lams)


def _at_ridge(sample: Sample, grid: Array, ridge: float) -> Array:
    """The elastic net's slopes along λ, with l2 = ridge·λ."""
    if ridge or grid[-1] == 0:
        return _descent_path(sample, grid, ridge).coef
    return _homotopy_path(sample, grid).coef


def _ridged_df(path: LinearPath, ridges: Array) -> Array:
    """The trace of ridge regression's hat matrix on each model's support, at its own ridge."""
    df, spectra = path.sizes.astype(float), {}
    for point in np.flatnonzero(ridges):
        support = np.flatnonzero(path.coef[point])
        if (key := support.tobytes()) not in spectra:
            spectra[key] = np.maximum(np.linalg.eigvalsh(kernels.gram_block(path.sample.gram, support)), 0.0)
        df[point] = np.sum(spectra[key] / (spectra[key] + ridges[point]))
    return df


@method(further=lower_penalties)
def relaxed_lasso(
    sample: Sample,
    grid: Array | None = None,
    *,
    gamma: Annotated[
        float | None, Field(ge=0, le=1, description="the lasso's share of the mix; tuned if unset")
    ] = None,
    n_gammas: Annotated[int, Field(ge=2, le=100, description="shares tried, from 1 to 0")] = 5,
    n_lams: GridSize = 100,
) -> LinearPath:
    """γ·lasso + (1 − γ)·least squares on the lasso's support."""
    mixes = np.linspace(1, 0, n_gammas) if gamma is None else np.array([gamma], float)
    return _homotopy_path(sample, lasso(sample, n_lams=n_lams).grid if grid is None else grid, mixes=mixes)


@method(further=lower_penalties)
def adaptive_lasso(
    sample: Sample,
    grid: Array | None = None,
    *,
    gamma: Annotated[float, Field(gt=0, le=4, description="the power of the weights")] = 1.0,
    n_lams: GridSize = 100,
) -> LinearPath:
    """RSS + λ·Σ|w_j|/|pilot_j|^γ. Each fold has its own pilot: least squares if n ≥ 2p, else ridge at λ = n."""
    with np.errstate(divide="ignore", over="ignore"):
        weights = np.abs(_pilot(sample)) ** -gamma
    return on_sparse_grid(partial(_homotopy_path, sample, weights=weights), sample, grid, n_lams, weights)


def _pilot(sample: Sample) -> Array:
    unit = sample.standardised
    if round(max(sample.n, sample.total_weight) / sample.share) >= 2 * sample.n_varying:
        coef = unit.shared(full_model).path.coef[0]
    else:
        outer = unit.Z @ unit.Z.T + unit.total_weight * np.eye(unit.n)
        coef = scipy.linalg.cho_solve(scipy.linalg.cho_factor(outer), unit.response) @ unit.Z
    return coef * (sample.scale / unit.scale)


def _descent_path(sample: Sample, grid: Array, ridge: float = 0.0) -> LinearPath:
    """By the working-set solver, with l2 = ridge·λ. At λ = 0 it ends where the lasso's own path does."""
    coef = np.empty((len(grid), sample.p))
    if positive := np.count_nonzero(grid):
        coef[:positive] = penalised_slopes(sample, Penalty(0.5, ridge), grid[:positive])
    if positive < len(grid):
        coef[positive:] = _homotopy_path(sample, grid[positive:]).fit(0).coef * sample.scale
    return LinearPath(sample, grid, coef)
