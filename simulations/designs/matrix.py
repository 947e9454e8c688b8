"""A user's covariance matrix, typed or in a file, checked to be one."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.simulations.design import Array

lazy from .tables.numbers import read_square

_HELP = Field(description="the features' covariance: a list of rows, or a text or .npy file")
Matrix = Annotated[list[list[float]] | str, _HELP]
OptionalMatrix = Annotated[list[list[float]] | str | None, _HELP]

_ROUNDING = 1e-6
"""On the scale of correlations. It allows for single precision, and for a file with seven digits."""


def covariance_matrix(given: list[list[float]] | str) -> Array:
    """The matrix, or a ValueError that says what is wrong with it."""
    try:
        if not isinstance(given, str):
            return _checked(_square(given))
        path = Path(given).expanduser()
        if not path.is_file():
            raise ValueError("is no file. Give a file's path, or a list of rows such as [[1,0.5],[0.5,1]].")
        stamp = path.stat()
        return _read(path.resolve(), (stamp.st_ino, stamp.st_ctime_ns, stamp.st_size))
    except ValueError as error:
        raise ValueError(f"design.covariance{f'={given}' if isinstance(given, str) else ''} {error}") from None


@lru_cache(maxsize=4)
def _read(path: Path, stamp: object) -> Array:
    """Once for all the cells of a sweep; `stamp` changes with the file."""
    if path.suffix.lower() != ".npy":
        return _checked(_square(read_square(path)))
    try:
        stored = np.load(path, allow_pickle=False)
    except OSError, EOFError, ValueError:
        raise ValueError("cannot be read as an array of numbers. Save it with numpy.save.") from None
    if not isinstance(stored, np.ndarray) or stored.ndim != 2 or stored.dtype.kind not in "biuf":
        raise ValueError("should hold one two-dimensional array of real numbers.")
    return _checked(_square(stored))


def _square(rows: list[list[float]] | np.ndarray) -> Array:
    if not len(rows):
        raise ValueError("is empty.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise ValueError(f"is not square: it has {len(rows)} row(s), and row {number} has {len(row)} value(s).")
    return np.array(rows, float)


def _checked(matrix: Array) -> Array:
    """Made exactly symmetric. Rows and columns are counted from 1 in the messages."""
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0] + 1
        raise ValueError(f"has NaN, infinity or no number in row {row}, column {column}.")
    variances = matrix.diagonal()
    if len(unfit := np.flatnonzero((variances < 1e-50) | (variances > 1e50))):
        raise ValueError(
            f"has a variance of {variances[unfit[0]]:g} in row {unfit[0] + 1}. The diagonal should be positive, from "
            "1e-50 to 1e50."
        )
    correlations = matrix / np.sqrt(np.outer(variances, variances))
    if len(uneven := np.argwhere(np.abs(correlations - correlations.T) > _ROUNDING)):
        i, j = uneven[0]
        raise ValueError(
            f"is not symmetric: row {i + 1}, column {j + 1} is {matrix[i, j]:.8g}, but row {j + 1}, column {i + 1} is "
            f"{matrix[j, i]:.8g}."
        )
    eigenvalues = np.linalg.eigvalsh(correlations)
    if eigenvalues[0] < -_ROUNDING * eigenvalues[-1]:
        raise ValueError(
            f"is not positive semi-definite: its correlation matrix has an eigenvalue of {eigenvalues[0]:.3g}. "
            "If its entries were rounded, give more digits."
        )
    return (matrix + matrix.T) / 2
