"""The replications of one cell, as columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .vectors import Column

SUCCEEDED = ("ok", "no_mle")
TRANSIENT = ("crashed", "timed_out", "no_resources")
"""Failures that may not happen again, and so are retried by the next run."""

TEXT = ("status", "message")


@dataclass(frozen=True)
class Records:
    """`rep`, `status` and `message`, then a column for each measure and a matrix for each vector.

    NaN marks what does not apply to a replication. In `columns` a matrix may be `Vectors`, which indexing by its name
    reads whole.
    """

    columns: Mapping[str, Column]

    def __len__(self) -> int:
        return len(self.columns["rep"])

    def __getitem__(self, name: str) -> np.ndarray:
        return np.asarray(self.columns[name])

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, Any]]) -> Records:
        columns = {name: np.array([row.get(name, "") for row in rows], object) for name in TEXT}
        columns["rep"] = np.array([row["rep"] for row in rows], np.int64)
        for name, example in {name: value for row in rows for name, value in row.items()}.items():
            if isinstance(example, np.ndarray):
                columns[name] = _stacked([row[name][None] if name in row else 1 for row in rows])
            elif name not in columns:
                columns[name] = np.array([row.get(name, np.nan) for row in rows], float)
        return cls(columns)

    @classmethod
    def joined(cls, parts: Sequence[Records]) -> Records:
        """In order of replication. Where one occurs twice, a lasting result wins over a transient failure."""
        if len(parts) <= 1:
            return parts[0] if parts else cls.of([])
        names = dict.fromkeys(name for part in parts for name in part.columns)
        whole = cls({name: _stacked([part[name] if name in part else len(part) for part in parts]) for name in names})
        order = np.lexsort((whole.has_status(TRANSIENT), whole["rep"]))
        return whole.take(order[np.unique(whole["rep"][order], return_index=True)[1]])

    def take(self, rows: np.ndarray) -> Records:
        if rows.dtype == bool and rows.all():
            return self
        return Records({name: column[rows] for name, column in self.columns.items()})

    def first(self, reps: int) -> Records:
        return self.take(self["rep"] < reps)

    def has_status(self, statuses: Sequence[str]) -> np.ndarray:
        return np.logical_or.reduce([self["status"] == status for status in statuses])

    @property
    def succeeded(self) -> Records:
        return self.take(self.has_status(SUCCEEDED))

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns.values())


def _stacked(pieces: Sequence[np.ndarray | int]) -> np.ndarray:
    """Arrays end to end. A number stands for that many rows of NaN, and short vectors are padded with NaN."""
    arrays = [piece for piece in pieces if not isinstance(piece, int)]
    shapes = {array.shape[1:] for array in arrays}
    if len(arrays) == len(pieces) and len(shapes) == 1:
        return np.concatenate(arrays)
    lengths = [piece if isinstance(piece, int) else len(piece) for piece in pieces]
    out = np.full((sum(lengths), *max(shapes)), np.nan, np.result_type(*{array.dtype for array in arrays}))
    for piece, end in zip(pieces, np.cumsum(lengths), strict=True):
        if not isinstance(piece, int):
            out[(slice(end - len(piece), end), *map(slice, piece.shape[1:]))] = piece
    return out
