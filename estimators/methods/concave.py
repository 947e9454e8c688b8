"""SCAD and MCP: RSS + 2n·ΣP(|w_j|; λ/2n), for penalties P that leave large coefficients unshrunk."""

import math
from typing import Annotated

from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.penalty import Penalty
from shrinklab.estimators.core.sample import Sample

from .grids import lower_penalties, on_sparse_grid
from .penalised import penalised_slopes

_ABOUT_GAMMA = "the penalty stops growing at gamma·λ/2n"


def _path(sample: Sample, grid: Array | None, knee: float, flat: float, count: int) -> LinearPath:
    """`knee` and `flat` are in units of λ/2n."""
    unit = 1 / (2 * sample.total_weight)
    penalty = Penalty.folded(0.5, knee * unit, flat * unit)

    def solve(lams: Array) -> LinearPath:
        return LinearPath(sample, lams, penalised_slopes(sample, penalty, lams))

    # Unshrunk variables that were picked from p use up about ln p rows each.
    return on_sparse_grid(solve, sample, grid, count, ratios=(1e-3, 0.05), rows_each=max(math.log(sample.p), 2))


@method(further=lower_penalties)
def scad(
    sample: Sample,
    grid: Array | None = None,
    *,
    gamma: Annotated[float, Field(gt=2, le=1e12, description=_ABOUT_GAMMA)] = 3.7,
    n_lams: GridSize = 100,
) -> LinearPath:
    """The smoothly clipped absolute deviation (Fan and Li, 2001), along the λ that warm starts follow."""
    return _path(sample, grid, 1.0, gamma, n_lams)


@method(further=lower_penalties)
def mcp(
    sample: Sample,
    grid: Array | None = None,
    *,
    gamma: Annotated[float, Field(gt=1, le=1e12, description=_ABOUT_GAMMA)] = 3.0,
    n_lams: GridSize = 100,
) -> LinearPath:
    """The minimax concave penalty (Zhang, 2010), along the λ that warm starts follow."""
    return _path(sample, grid, 0.0, gamma, n_lams)
