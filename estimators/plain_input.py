"""Input that needs no conversion. scikit-learn's checks, which the rest goes through, cost more than a small fit."""

from typing import Any

import numpy as np
import pandas as pd


def plain_rows(X: Any) -> tuple[np.ndarray, list[str] | None] | None:
    """A matrix of doubles and any names of its columns, if X is one or a DataFrame of one with distinct names."""
    names = None
    if type(X) is pd.DataFrame:
        X, names = X.to_numpy(), X.columns.tolist()
        if set(map(type, names)) != {str} or len(set(names)) < len(names):
            return None
    return (X, names) if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size else None


def plain_response(y: Any, kinds: str) -> np.ndarray | None:
    """A vector of one of these kinds of dtype, if y is one or a Series of one."""
    y = y.to_numpy() if type(y) is pd.Series and isinstance(y.dtype, np.dtype) else y
    return y if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in kinds else None
