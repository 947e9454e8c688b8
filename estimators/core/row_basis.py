"""An orthonormal basis of the span of a wide sample's rows, where a ridge penalty's solution lies."""

from dataclasses import dataclass

import numpy as np
import scipy

from .arrays import Array
from .cholesky import well_conditioned_factor
from .sample import Sample


@dataclass(frozen=True)
class RowBasis:
    """V = L⁻¹·rows, where LLᵀ holds the rows' inner products."""

    rows: Array
    factor: Array
    scores: Array
    """ZVᵀ: the sample's rows in its coordinates."""

    def combine(self, weights: Array) -> Array:
        """weights·V: coefficients of the basis, as coefficients of the columns."""
        return scipy.linalg.solve_triangular(self.factor, weights.T, trans="T", lower=True).T @ self.rows


def row_basis(sample: Sample) -> RowBasis | None:
    """None if the rows are nearly dependent. Centring makes the last one follow from the others."""
    Z, rank = sample.Z, sample.rank
    products = Z @ Z.T
    if (factor := well_conditioned_factor(products[:rank, :rank].copy())) is None:
        return None
    last = scipy.linalg.solve_triangular(factor, products[:rank, rank:], lower=True)
    return RowBasis(Z[:rank], factor, np.vstack([factor, last.T]))
