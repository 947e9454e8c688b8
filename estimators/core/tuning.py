"""One method on one data set: its path and its folds' losses, computed once for every criterion that asks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Indices
from .errors import BadData, FitError
from .method import Method
from .paths import Path
from .sample import Sample

Splits = tuple[tuple[Indices, Indices], ...]
"""Pairs of training rows and test rows."""

_KEPT_FOLDS = 2 * 10**7  # folds are kept for the next method while they hold fewer numbers than this


class Fold(NamedTuple):
    train: Sample
    X: Array
    y: Any


@dataclass(frozen=True)
class Problem:
    """A data set, shared by all the methods fitted to it. Only some criteria need the last three fields."""

    X: Any
    y: Any
    classes: int = 0
    shuffler: Callable[[], Any] = lambda: np.random.default_rng(0)
    """Gives the generator that deals rows into folds."""
    sigma: float | None = None
    validation: Callable[[], tuple[Array, Any]] | None = None
    true_risk: Callable[[Any], Array] | None = None
    _samples: dict[tuple[bool, bool], Sample] = field(default_factory=dict)
    _folds: dict[tuple[Sample, int], list[Fold]] = field(default_factory=dict)

    def sample(self, standardize: bool = True, fit_intercept: bool = True) -> Sample:
        if (standardize, fit_intercept) not in self._samples:
            if len(self.y) < 2:
                raise BadData(f"There is only {len(self.y)} sample. A fit needs at least two rows.")
            if self.classes and self.y.min() == self.y.max():
                raise BadData("y holds only one class. A classifier needs rows of at least two.")
            self._samples[standardize, fit_intercept] = Sample(self.X, self.y, self.classes, standardize, fit_intercept)
        return self._samples[standardize, fit_intercept]

    def folds(self, sample: Sample, folds: int | Splits) -> Iterable[Fold]:
        if not isinstance(folds, int):
            return (_fold(sample, test, train) for train, test in folds)
        count = min(folds, sample.n)
        if count * sample.n * sample.p > _KEPT_FOLDS:
            return self._deal(sample, count)
        if (sample, count) not in self._folds:
            self._folds[sample, count] = list(self._deal(sample, count))
        return self._folds[sample, count]

    def _deal(self, sample: Sample, count: int) -> Iterator[Fold]:
        """Shuffle the rows, group them by class, and deal them out like cards."""
        rows = self.shuffler().permutation(sample.n)
        if self.classes:
            rows = rows[np.argsort(sample.y[rows], kind="stable")]
        return (_fold(sample, np.sort(rows[first::count])) for first in range(count))


def _fold(sample: Sample, test: Indices, train: Indices | None = None) -> Fold:
    if train is None or np.array_equal(np.sort(np.concatenate([train, test])), np.arange(sample.n)):
        rest = sample.without(test)
    else:
        rest = sample.like(sample.X[train], sample.y[train], len(train) / sample.n)
    return Fold(rest, sample.X.take(test, axis=0), sample.y.take(test))


class Choice(NamedTuple):
    """A criterion's answer."""

    path: Path
    point: int
    capped: bool | None = None
    """Whether the choice lies against a cap on the degrees of freedom, if there was one."""
    lam: float | None = None
    """The penalty, if it is not the path's own grid value."""
    scores: Array | None = None
    """What was minimised, at each point."""


class Tuning:
    """What a criterion is given. `grid` replaces the method's own."""

    def __init__(self, problem: Problem, method: Method, grid: Any = None) -> None:
        self.problem, self.method, self.axis, self._grid = problem, method, method.axis, grid
        self.sample = problem.sample(method.standardize, method.fit_intercept)
        self._losses: dict[int, tuple[Array, Array]] = {}

    @cached_property
    def path(self) -> Path:
        return self.path_at(self._grid)

    def path_at(self, grid: Any) -> Path:
        return self.method.function(self.sample, grid, **self.method.options)

    def on_grid(self, grid: Any) -> Tuning:
        return Tuning(self.problem, self.method, grid)

    def fold_losses(self, folds: int | Splits) -> tuple[Array, Array]:
        """The mean loss of each point on each fold (folds × points), and the folds' sizes."""
        if not isinstance(folds, int):
            return self._cross_validate(folds)
        if folds not in self._losses:
            self._losses[folds] = self._cross_validate(folds)
        return self._losses[folds]

    def _cross_validate(self, folds: int | Splits) -> tuple[Array, Array]:
        grid, function, options = self.path.grid, self.method.function, self.method.options
        losses, sizes = [], []
        for train, X, y in self.problem.folds(self.sample, folds):
            try:
                path = function(train, grid * train.share if self.axis == "lam" else grid, **options)
            except FitError as error:
                raise type(error)(f"In a cross-validation fold of {train.n} rows: {error}") from None
            losses.append(path.loss(X, y))
            sizes.append(len(y))
        return np.array(losses), np.array(sizes, float)

    def choose(self, criterion: Callable[..., Choice | int] | None, **options: Any) -> Choice:
        """Apply a criterion, which may answer with just an index into the path. With none, take the last point."""
        chosen = criterion(self, **options) if criterion else len(self.path) - 1
        return chosen if isinstance(chosen, Choice) else Choice(self.path, range(len(self.path))[chosen])

    def penalty(self, choice: Choice) -> float | None:
        return float(choice.path.values[choice.point]) if self.axis == "lam" else choice.lam
