"""One method on one data set: its path and its folds' losses, computed once for every criterion that asks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Array, Indices
from .errors import BadData, FitError
from .fits import Fit
from .method import Method
from .paths import Path
from .sample import Sample

Splits = tuple[tuple[Indices, Indices], ...]
"""Pairs of training rows and test rows."""

_KEPT_FOLDS = 2 * 10**7  # folds are kept for the next method while they hold fewer numbers than this


class Fold(NamedTuple):
    """A fold's training sample, and its held-out rows."""

    train: Sample
    X: Array
    y: np.ndarray


@dataclass(frozen=True)
class Problem:
    """A data set, shared by all the methods fitted to it. Only some criteria need the last three fields."""

    X: np.ndarray
    y: np.ndarray
    classes: int = 0
    shuffler: Callable[[], np.random.Generator | np.random.RandomState] = lambda: np.random.default_rng(0)
    """Gives the generator that deals rows into folds."""
    sigma: float | None = None
    validation: Callable[[], tuple[Array, np.ndarray]] | None = None
    true_risk: Callable[[Fit], Array] | None = None
    _samples: dict[tuple[bool, bool], Sample] = field(default_factory=dict)
    _folds: dict[tuple[Sample, int], list[Fold]] = field(default_factory=dict)
    groups: np.ndarray | None = None

    def sample(self, standardize: bool = True, fit_intercept: bool = True) -> Sample:
        """The data as a Sample, made once for each way of scaling."""
        if (standardize, fit_intercept) not in self._samples:
            if len(self.y) < 2:
                raise BadData(f"There is only {len(self.y)} sample. A fit needs at least two rows.")
            if self.classes and self.y.min() == self.y.max():
                raise BadData("y holds only one class. A classifier needs rows of at least two.")
            self._samples[standardize, fit_intercept] = Sample(self.X, self.y, self.classes, standardize, fit_intercept)
        return self._samples[standardize, fit_intercept]

    def folds(self, sample: Sample, folds: int | Splits) -> Iterable[Fold]:
        """The folds of a sample: a number of shuffled ones, or those given."""
        if not isinstance(folds, int):
            return (_fold(sample, test, train) for train, test in folds)
        count = min(folds, sample.n)
        if count * sample.n * sample.p > _KEPT_FOLDS:
            return self._shuffled_folds(sample, count)
        if (sample, count) not in self._folds:
            self._folds[sample, count] = list(self._shuffled_folds(sample, count))
        return self._folds[sample, count]

    def _shuffled_folds(self, sample: Sample, count: int) -> Iterator[Fold]:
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
    """A criterion's answer. A criterion may return one in place of a bare index.

    Parameters
    ----------
    path : LinearPath or ClassPath
        The path that holds the chosen model. It need not be the tuning's own.
    point : int
        The model's index on it.
    capped : bool, optional
        Whether the choice lies against a cap on the degrees of freedom, if there was one.
    lam : float, optional
        The penalty, if it is not the path's own grid value.
    scores : ndarray of shape (len(path),), optional
        What was minimised, at each point.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Stepwise
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> from shrinklab.estimators.core.tuning import Choice
    >>> def costly(tuning):
    ...     return Choice.least(tuning.path, tuning.path.deviance + 10 * tuning.path.df)
    >>> Stepwise(criterion=costly).fit(X, y).size_
    2
    """

    path: Path
    point: int
    capped: bool | None = None
    lam: float | None = None
    scores: Array | None = None

    @classmethod
    def least(cls, path: Path, scores: Array) -> Choice:
        """The point of least score. Of points that tie, the simplest wins."""
        lowest = scores.min()
        return cls(path, int((scores <= lowest + 1e-12 * abs(lowest)).argmax()), scores=scores)


Criterion = Callable[..., Choice | int]


class Tuning:
    """What a criterion is given: one method on one data set, with its path and its folds' losses.

    Parameters
    ----------
    problem : Problem
        The data set.
    method : Method
        The path method, with its options.
    grid : ndarray, optional
        Replaces the grid that the method would choose.

    Attributes
    ----------
    sample : Sample
        The training rows.
    path : LinearPath or ClassPath
        The models to choose among, with their `values`, `df`, `deviance` and `loss(X, y)`.
    axis : str
        What the grid holds: "lam", "size", "steps", "shrinkage" or "none".

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Stepwise
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> def good_in_every_fold(tuning):
    ...     losses, sizes = tuning.fold_losses(5)
    ...     return np.argmax(losses.max(axis=0) < 0.1)
    >>> Stepwise(criterion=good_in_every_fold).fit(X, y).size_
    2
    """

    def __init__(self, problem: Problem, method: Method, grid: np.ndarray | None = None) -> None:
        self.problem, self.method, self.axis, self._grid = problem, method, method.axis, grid
        self.sample = problem.sample(method.standardize, method.fit_intercept)
        self._losses: dict[int, tuple[Array, Array]] = {}

    @cached_property
    def path(self) -> Path:
        """The method's path on the whole sample."""
        return self.path_at(self._grid)

    def path_at(self, grid: np.ndarray | None) -> Path:
        """The method's path on the whole sample at another grid, or at its own for None."""
        return self.method.function(self.sample, grid, **self.method.options)

    def fold_losses(self, folds: int | Splits) -> tuple[Array, Array]:
        """Cross-validate the path. The result for a number of folds is computed once.

        Parameters
        ----------
        folds : int or tuple of (train, test) rows
            A number of shuffled folds, of which at most n are made, or the splits themselves.

        Returns
        -------
        losses : ndarray of shape (folds, len(path))
            The mean loss of each model on each fold.
        sizes : ndarray of shape (folds,)
            The number of rows held out in each.
        """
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

    def choose(self, criterion: Criterion | None, **options: object) -> Choice:
        """Apply a criterion, which may answer with just an index into the path. With none, take the last point."""
        chosen = criterion(self, **options) if criterion else len(self.path) - 1
        return chosen if isinstance(chosen, Choice) else Choice(self.path, range(len(self.path))[chosen])

    def ends_short(self, choice: Choice) -> bool | None:
        return None

    def penalty(self, choice: Choice) -> float | None:
        """The λ of a choice, if it has one."""
        return float(choice.path.values[choice.point]) if self.axis == "lam" else choice.lam
