"""A user's own table: split at random again and again, or with y simulated on its real X."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.random import Generator
from pydantic import BeforeValidator, Field

from shrinklab.simulations.design import Array, Data, Population, keys
from shrinklab.simulations.scoring.held_out import HeldOut
from shrinklab.simulations.scoring.regression import FixedRows

from .signals import Beta, Noise
from .tables.splits import Copies, Splitter
from .tables.totals import Totals
lazy from .tables.columns import Table
lazy from .tables.file import read_table

Name = Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, int | float) else name)]
Names = Annotated[
    list[Name] | None, BeforeValidator(lambda names: names if isinstance(names, list | None) else [names])
]

_READING = (
    "sep",
    "decimal",
    "thousands",
    "skip_rows",
    "encoding",
    "header",
    "task",
    "group",
    "totals",
    "sheet",
    "missing",
)
_SIMULATING = ("beta", "s", "strength", "norm2", "fixed_beta", "sigma", "snr", "noise", "nu")


@keys
class OwnTable(Noise):
    """A table read from a file, which decides `task`, `n` and `p`."""

    path: Annotated[str, Field(description="a text, Excel or Parquet file")]
    target: Annotated[Name, Field(description="the column to predict")]
    test_size: Annotated[float, Field(gt=0, lt=1, description="share of the rows held out")] = 0.25
    beta: Annotated[Beta | None, Field(description="simulate y on the real X from these coefficients")] = None  # type: ignore[assignment]
    task: Annotated[Literal["auto", "regression", "classes"], Field(description="auto, regression or classes")] = "auto"
    drop: Annotated[Names, Field(description="columns to leave out")] = None
    text: Annotated[Names, Field(description="columns that hold labels, whatever they look like")] = None
    keep: Annotated[Names, Field(description="columns to use as they are, though they look like identifiers")] = None
    group: Annotated[Name | None, Field(description="a column whose rows stay on one side of every split")] = None
    copies: Annotated[Copies, Field(description="rows with equal features: auto, together or apart")] = "auto"
    totals: Annotated[Totals, Field(description="rows that look like totals: auto, drop or keep")] = "auto"
    missing: Annotated[Literal["drop", "keep"], Field(description="rows that miss a feature: drop or keep")] = "drop"
    sheet: Annotated[Name | None, Field(description="the name of a workbook's sheet")] = None
    header: Annotated[bool | None, Field(description="if false, the columns are named 1, 2, …")] = None
    sep: Annotated[str | None, Field(description="the separator; found from the first rows if unset")] = None
    decimal: Annotated[str, Field(description="the decimal mark")] = "."
    thousands: Annotated[str | None, Field(description="the thousands mark")] = None
    skip_rows: Annotated[int, Field(ge=0, description="lines above the header")] = 0
    encoding: Annotated[str, Field(description="of the file's text")] = "utf-8"

    @property
    def random_rows(self) -> bool:
        return not self.knows_truth

    def __post_init__(self) -> None:
        if self.beta is not None and self.task == "classes":
            raise ValueError("design.beta simulates a numeric y, so design.task cannot be classes. Leave one out.")
        table, simulated = self._table, self.beta is not None
        n = len(table.y) if simulated else self._splitter.n
        self._set(task="classes" if table.classes and not simulated else "regression")
        self._set(n=n, p=len(table.features), features=table.features, notes=table.notes)
        self._set(knows_truth=simulated, can_redraw=simulated, has_missing=bool(np.isnan(table.X).any()))
        if simulated and self.has_missing:
            raise ValueError("design.beta cannot simulate y from missing values. Set design.missing=drop.")
        if simulated:
            super().__post_init__()
            about_x = (note for note in table.notes if "classes" not in note)
            self._set(notes=(*about_x, "With design.beta set, the target is replaced by a simulated numeric response."))
        elif any(getattr(self, key) != getattr(Noise, key) for key in _SIMULATING[1:]):
            raise ValueError(f"design.{', design.'.join(_SIMULATING[1:])} describe a simulated y. Set design.beta too.")
        if not simulated and table.groups is not None and not table.groups.any():
            raise ValueError("All the rows are in one group, which cannot be split. Check design.group.")
        if n < 3:
            raise ValueError(f"{len(table.y)} rows are too few to split with design.test_size={self.test_size}.")
        self._set(test_train_ratio=0.0 if simulated else self._splitter.test_train_ratio)

    @cached_property
    def _table(self) -> Table:
        path = Path(self.path).expanduser()
        reading = {key: getattr(self, key) for key in _READING}
        reading |= {key: tuple(getattr(self, key) or ()) for key in ("drop", "text", "keep")}
        reading["copies"] = self.copies if self.beta is None else "apart"  # a simulated y has fresh noise in each row
        stamp = path.stat() if path.is_file() else None
        return _read(path, self.target, stamp and (stamp.st_ino, stamp.st_ctime_ns, stamp.st_size), **reading)

    @cached_property
    def _splitter(self) -> Splitter:
        table = self._table
        return Splitter(table.y if table.classes else np.zeros(len(table.y), int), table.groups, self.test_size)

    @cached_property
    def identity(self) -> Mapping[str, object]:
        """The values, and not the file's name or how it was saved."""
        table = self._table
        values = hashlib.sha256((table.X + 0.0).tobytes() + (table.y + 0).tobytes()).hexdigest()
        used = ("test_size", "task") if self.beta is None else _SIMULATING
        identity = {"values": values, "p": self.p} | {key: getattr(self, key) for key in used}
        if self.beta is None and table.groups is not None:
            identity["groups"] = hashlib.sha256(table.groups.tobytes()).hexdigest()
        return identity

    def population(self, rng: Generator) -> Population:
        """Random splits of the rows or, with `beta`, simulated responses on all of them."""
        return _Splits(self._table, self._splitter) if self.beta is None else super().population(rng)

    def models(self, rng: Generator) -> Callable[[Array], Population]:
        return self._simulated

    def _simulated(self, beta: Array) -> Population:
        X = self._table.X
        if isinstance(self.beta, str):  # a pattern is in SDs of each column; a list is in the columns' own units
            varies = X.min(axis=0) < X.max(axis=0)
            beta = np.divide(beta, X.std(axis=0), out=np.zeros(self.p), where=varies)
        signal = X @ beta
        return FixedRows(X, signal, beta, self.noise_sd(signal.var()), self.unit_noise)


@lru_cache(maxsize=4)
def _read(path: Path, target: str, stamp: object, **reading: Any) -> Table:
    """Once for all the cells of a sweep; `stamp` changes with the file."""
    return read_table(path, target, **reading)


class _Splits(HeldOut):
    def __init__(self, table: Table, splitter: Splitter) -> None:
        self._table, self._splitter, self.classes = table, splitter, len(table.classes)

    def draw(self, rng: Generator) -> Data:
        """A random split, stratified for classes."""
        X, y, groups = self._table.X, self._table.y, self._table.groups
        test = self._splitter.test_rows(rng)
        return Data(X[~test], y[~test], held_out=(X[test], y[test]), groups=None if groups is None else groups[~test])
