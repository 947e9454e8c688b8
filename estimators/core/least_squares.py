"""Least squares on all columns: the model that every regression path tends to."""

from typing import NamedTuple

import numpy as np
import scipy

from shrinklab.estimators import kernels

from .arrays import sealed
from .gram import ROUNDOFF
from .paths import LinearPath
from .refinement import ILL_CONDITIONED
from .row_basis import row_basis
from .sample import Sample
from .spectrum import spectrum

NO_GRID = sealed(np.zeros(1))


class FullModel(NamedTuple):
    """Least squares on all columns, as a path of one point, and the columns' rank."""

    path: LinearPath
    rank: int

    @property
    def residual_df(self) -> int:
        """The degrees of freedom that it leaves."""
        return self.path.sample.n - self.rank - self.path.sample.fit_intercept


def full_model(sample: Sample) -> FullModel:
    """Least squares on all columns. Where it is not unique, the solution of least norm."""
    if sample.n_varying <= sample.rank:
        coef, entered, condition = kernels.forward_path(sample.gram, np.array([sample.p]), np.arange(sample.p))
        if len(entered) == sample.n_varying and condition < ILL_CONDITIONED:
            return FullModel(LinearPath(sample, NO_GRID, coef), len(entered))
    if sample.n_varying > sample.rank and (basis := row_basis(sample)):
        along = scipy.linalg.solve_triangular(basis.factor, sample.response[: sample.rank], lower=True)
        coef, rank = basis.combine(along), sample.rank
    else:
        directions = sample.shared(spectrum)
        coef, rank = directions.combine(directions.xy / directions.values), len(directions.values)
    coef[np.abs(coef) <= np.sqrt(ROUNDOFF) * np.abs(coef).max()] = 0.0
    return FullModel(LinearPath(sample, NO_GRID, coef[None]), rank)
