"""Long error vectors, which stay on the disk until some of them are needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

_SHORT = 64


@dataclass(frozen=True)
class Vectors:
    """Stands for a matrix with a row for each replication. Picking rows reads nothing; `np.asarray` reads them."""

    reps: np.ndarray
    lengths: np.ndarray
    """Of each row's vector, after which it is NaN. 0 where it has none."""
    width: int
    dtype: np.dtype
    fetch: Callable[[np.ndarray], np.ndarray]
    """From replications in rising order to their vectors."""

    ndim = 2

    def __len__(self) -> int:
        return len(self.reps)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def nbytes(self) -> int:
        return self.reps.nbytes + self.lengths.nbytes

    def __getitem__(self, rows: np.ndarray | slice) -> Vectors:
        return replace(self, reps=self.reps[rows], lengths=self.lengths[rows])

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        matrix, present = np.full(self.shape, np.nan, dtype or self.dtype), self.lengths > 0
        if present.any():
            found = self.fetch(self.reps[present])[:, : self.width]
            matrix[present, : found.shape[1]] = found
        return matrix


Column = np.ndarray | Vectors


def is_long(name: str, column: Column) -> bool:
    return name.endswith("_error") and column.ndim == 2 and column.shape[1] > _SHORT and column.dtype.kind == "f"


def lengths_of(column: Column) -> np.ndarray:
    """How many numbers each row has."""
    if isinstance(column, Vectors):
        return column.lengths
    return np.count_nonzero(~np.isnan(column.reshape(len(column), *column.shape[1:] or (1,))), axis=1)


def placed(column: Column, reps: np.ndarray, among: np.ndarray) -> Column:
    """A column of the replications `reps`, with NaN for the others that they are `among`."""
    rows = among.searchsorted(reps)
    if isinstance(column, Vectors):
        lengths = np.zeros(len(among), int)
        lengths[rows] = column.lengths
        return replace(column, reps=among, lengths=lengths)
    values = np.full((len(among), *column.shape[1:]), np.nan, column.dtype)
    values[rows] = column
    return values
