"""Sparse rows, for methods that centre their columns and so need them dense."""

from typing import Any

import numpy as np
import scipy

from shrinklab.estimators.core.errors import OutOfBudget
from shrinklab.estimators.core.expansion import MAX_CELLS


def dense(X: Any, name: str = "X") -> np.ndarray:
    """X as an array. Raises OutOfBudget if it is sparse, and would take too much memory."""
    if not scipy.sparse.issparse(X):
        return X
    n, p = X.shape
    if n * p > MAX_CELLS:
        raise OutOfBudget(
            f"{name} is sparse, but centring makes it dense, and {n:,} rows of {p:,} columns are over the limit of "
            f"{MAX_CELLS:,} values. Use fewer rows or columns, or pass {name}.toarray() if there is memory for it."
        )
    return X.toarray(order="C")
