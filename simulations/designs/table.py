"""A user's own table: split at random again and again, or with y simulated on its real X."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.random import Generator
from pydantic import BeforeValidator, Field

from shrinklab.simulations.design import Data, Population, keys
from shrinklab.simulations.scoring.held_out import HeldOut
from shrinklab.simulations.scoring.regression import FixedRows

from .signals import Beta, Noise

Name = Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, int | float) else name)]
Names = Annotated[
    list[Name] | None, BeforeValidator(lambda names: names if isinstance(names, list | None) else [names])
]

_READING = ("sep", "decimal", "thousands", "skip_rows", "encoding", "drop", "text", "task")
_SIMULATING = ("beta", "s", "strength", "norm2", "sigma", "snr", "noise", "nu")


@keys
class OwnTable(Noise):
    path: Annotated[str, Field(description="a CSV or Parquet file")]
    target: Annotated[Name, Field(description="the column to predict")]
    test_size: Annotated[float, Field(gt=0, lt=1, description="share of the rows held out")] = 0.25
    beta: Annotated[Beta | None, Field(description="simulate y on the real X from these coefficients")] = None  # type: ignore[assignment]
    task: Annotated[Literal["auto", "regression", "classes"], Field(description="auto, regression or classes")] = "auto"
    drop: Annotated[Names, Field(description="columns to leave out")] = None
    text: Annotated[Names, Field(description="columns that hold labels, whatever they look like")] = None
    sep: Annotated[str | None, Field(description="the separator; found from the header if unset")] = None
    decimal: Annotated[str, Field(description="the decimal mark")] = "."
    thousands: Annotated[str | None, Field(description="the thousands mark")] = None
    skip_rows: Annotated[int, Field(ge=0, description="lines above the header")] = 0
    encoding: Annotated[str, Field(description="of the file's text")] = "utf-8"

    def __post_init__(self) -> None:
        if self.beta is not None and self.task == "classes":
            raise ValueError("design.beta simulates a numeric y, so design.task cannot be classes. Leave one out.")
        path = Path(self.path).expanduser()
        reading = {key: getattr(self, key) for key in _READING} | {
            key: tuple(getattr(self, key) or ()) for key in ("drop", "text")
        }
        stamp = path.stat() if path.is_file() else None
        table = _read(path, self.target, stamp and (stamp.st_ino, stamp.st_ctime_ns, stamp.st_size), **reading)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "task", "classes" if table.classes and self.beta is None else "regression")
        if self.beta is not None:
            self.check_coefficients()
            self.check_noise()
        elif any(getattr(self, key) != getattr(Noise, key) for key in _SIMULATING[1:]):
            raise ValueError(f"design.{', design.'.join(_SIMULATING[1:])} describe a simulated y. Set design.beta too.")
        if self.n < 3 or not (self.beta is not None or self.n < len(table.y)):
            raise ValueError(f"{len(table.y)} rows are too few to split with design.test_size={self.test_size}.")

    @property
    def _table(self) -> Any:
        return self.__dict__["table"]

    @cached_property
    def _strata(self) -> list[tuple[np.ndarray, int]]:
        """The rows of each class (or all rows), and how many of them are held out. A class keeps a row to train on."""
        y = self._table.y
        groups = [np.flatnonzero(y == k) for k in range(len(self._table.classes))] or [np.arange(len(y))]
        return [(rows, min(max(round(self.test_size * len(rows)), 1), len(rows) - 1)) for rows in groups]

    @property
    def n(self) -> int:
        return len(self._table.y) - (sum(held for _, held in self._strata) if self.beta is None else 0)

    @property
    def p(self) -> int:
        return len(self.features)

    @property
    def features(self) -> tuple[str, ...]:
        return self._table.features

    @property
    def notes(self) -> tuple[str, ...]:
        if self.beta is None:
            return self._table.notes
        about_x = (note for note in self._table.notes if "classes" not in note)
        return (*about_x, "With design.beta set, the target is replaced by a simulated numeric response.")

    @property
    def knows_truth(self) -> bool:
        return self.beta is not None

    can_redraw = knows_truth

    @property
    def test_train_ratio(self) -> float:
        return len(self._table.y) / self.n - 1

    @cached_property
    def identity(self) -> Mapping[str, Any]:
        """The values, and not the file's name or how it was saved."""
        table = self._table
        values = hashlib.sha256((table.X + 0.0).tobytes() + (table.y + 0).tobytes()).hexdigest()
        used = ("test_size", "task") if self.beta is None else _SIMULATING
        return {"values": values, "p": self.p} | {key: getattr(self, key) for key in used}

    def population(self, rng: Generator) -> Population:
        if self.beta is None:
            return _Splits(self._table, self._strata)
        X, beta = self._table.X, self.coefficients()
        if isinstance(self.beta, str):  # a pattern is in SDs of each column; a list is in the columns' own units
            varies = X.min(axis=0) < X.max(axis=0)
            beta = np.divide(beta, X.std(axis=0), out=np.zeros(self.p), where=varies)
        signal = X @ beta
        return FixedRows(X, signal, beta, self.noise_sd(signal.var()), self.unit_noise)


@lru_cache(maxsize=4)
def _read(path: Path, target: str, stamp: object, **reading: Any) -> Any:
    """Once for all the cells of a sweep; `stamp` changes with the file."""
    from .table_file import read_table  # pyarrow is too slow an import for `shrinklab list`

    return read_table(path, target, **reading)


class _Splits(HeldOut):
    def __init__(self, table: Any, strata: list[tuple[np.ndarray, int]]) -> None:
        self._table, self._strata, self.classes = table, strata, len(table.classes)

    def draw(self, rng: Generator) -> Data:
        X, y = self._table.X, self._table.y
        test = np.zeros(len(y), bool)
        for rows, held in self._strata:
            test[rng.choice(rows, held, replace=False)] = True
        return Data(X[~test], y[~test], held_out=(X[test], y[test]))
