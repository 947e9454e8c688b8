"""One method on one data set: its path and its folds' losses, computed once for every criterion that asks."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Indices, Mask, read_only, sealed
from .ends import is_cut_short, is_near_end
from .errors import BadData, FitError
from .fits import Fit
from .folds import deal_groups, deal_rows, group_codes
from .method import Method
from .paths import LinearPath, Path, checked_grid
from .sample import Sample
from .weights import WeightedSample

Splits = tuple[tuple[Indices, Indices], ...]
"""Pairs of training rows and test rows."""

_KEPT_FOLDS = 2 * 10**7  # folds are kept for the next method while they hold fewer numbers than this
_END = 0.05  # the share of a grid that counts as its end
_END_OF_SIZES = 0.25  # scores are ragged along sizes, so a path goes on from further back
_EXTENSIONS = 6


class Fold(NamedTuple):
    """A fold's training sample, and its held-out rows."""

    train: Sample
    X: Array
    y: np.ndarray
    weights: Array | None = None


@dataclass(frozen=True)
class Problem:
    """A data set, shared by all the methods fitted to it. Only some criteria need the fields after `classes`."""

    X: np.ndarray
    y: np.ndarray
    classes: int = 0
    shuffler: Callable[[], np.random.Generator | np.random.RandomState] = lambda: np.random.default_rng(0)
    """Gives the generator that deals rows into folds and subsamples."""
    sigma: float | None = None
    validation: Callable[[], tuple[Array, np.ndarray]] | None = None
    true_risk: Callable[[Fit], Array] | None = None
    _samples: dict[tuple[bool, bool], Sample] = field(default_factory=dict)
    _folds: dict[tuple[Sample, int], list[Fold]] = field(default_factory=dict)
    _shared: dict[Hashable, Any] = field(default_factory=dict)
    groups: np.ndarray | None = field(default=None, kw_only=True)
    """A label for each row. Shuffled folds keep the rows of a group together."""
    weights: Array | None = field(default=None, kw_only=True)
    """A positive weight for each row."""
    support: Mask | None = field(default=None, kw_only=True)
    """Which true coefficients are not zero."""

    def __post_init__(self) -> None:
        fields = self.__dict__
        fields["X"], fields["y"] = read_only(self.X), read_only(self.y)
        if self.groups is not None:
            fields["groups"] = read_only(np.asarray(self.groups))
        if self.weights is not None:
            fields["weights"] = read_only(self.weights)

    @cached_property
    def group_codes(self) -> Indices | None:
        """Each row's group, numbered from 0; or None if every row stands alone."""
        return None if self.groups is None else group_codes(self.groups, len(self.y))

    @property
    def n_groups(self) -> int:
        """The number of groups, where a row that stands alone is one."""
        return len(self.y) if self.group_codes is None else int(self.group_codes.max()) + 1

    def shared[Result](self, compute: Callable[[Problem, Sample], Result], sample: Sample) -> Result:
        """`compute(self, sample)`, done once for all the methods and criteria that ask."""
        if (compute, sample) not in self._shared:
            self._shared[compute, sample] = compute(self, sample)
        return self._shared[compute, sample]

    def sample(self, standardize: bool = True, fit_intercept: bool = True) -> Sample:
        """The data as a Sample, made once for each way of scaling."""
        if (standardize, fit_intercept) not in self._samples:
            if len(self.y) < 2:
                raise BadData(f"There is only {len(self.y)} sample. A fit needs at least two rows.")
            if self.classes and not np.count_nonzero(self.y != self.y[0]):
                raise BadData("y holds only one class. A classifier needs rows of at least two.")
            sample = Sample(self.X, self.y, self.classes, standardize, fit_intercept)
            if self.weights is not None:
                sample = WeightedSample(sample, self.weights)
            self._samples[standardize, fit_intercept] = sample
        return self._samples[standardize, fit_intercept]

    def folds(self, sample: Sample, folds: int | Splits) -> Iterable[Fold]:
        """The folds of a sample: a number of shuffled ones, or those given."""
        if not isinstance(folds, int):
            return (_fold(sample, test, train) for train, test in folds)
        count = min(folds, self.n_groups)
        if count * sample.n * sample.p > _KEPT_FOLDS:
            return self._shuffled_folds(sample, count)
        if (sample, count) not in self._folds:
            self._folds[sample, count] = list(self._shuffled_folds(sample, count))
        return self._folds[sample, count]

    def _shuffled_folds(self, sample: Sample, count: int) -> Iterator[Fold]:
        rng, labels, groups = self.shuffler(), sample.y if self.classes else None, self.group_codes
        tests = deal_rows(rng, sample.n, count, labels) if groups is None else deal_groups(rng, groups, count, labels)
        return (_fold(sample, test) for test in tests)


def _fold(sample: Sample, test: Indices, train: Indices | None = None) -> Fold:
    if train is None or np.array_equal(np.sort(np.concatenate([train, test])), np.arange(sample.n)):
        rest = sample.without(test)
    else:
        rest = sample.only(train)
    weights = None if sample.weights is None else sealed(sample.weights.take(test))
    return Fold(rest, sealed(sample.X.take(test, axis=0)), sealed(sample.y.take(test)), weights)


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
        lowest = float(scores[scores.argmin()])
        if lowest != lowest:
            raise FitError("The score of some model on the path is NaN, so none can be called the best.")
        return cls(path, int((scores <= lowest + 1e-12 * abs(lowest)).argmax()), scores=scores)


Criterion = Callable[..., Choice | int]


class Tuning:
    """What a criterion is given: one method on one data set, with its path and its folds' losses.

    Every array that it leads to is read-only.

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
        return self._fit(self.sample, None if grid is None else checked_grid(grid))

    def _fit(self, sample: Sample, grid: np.ndarray | None) -> Path:
        function, options = self.method.function, self.method.options
        for name in function.traits.takes:
            options = {**options, name: self.problem.shuffler() if name == "rng" else self.problem.support}
        path = function(sample, grid, **options)
        if not isinstance(path, Path):
            raise BadData(f"A path method must return a path, such as a LinearPath, not {type(path).__name__}.")
        return path

    def fold_losses(self, folds: int | Splits) -> tuple[Array, Array]:
        """Cross-validate the path. The result for a number of folds is computed once.

        Parameters
        ----------
        folds : int or tuple of (train, test) rows
            A number of shuffled folds, of which there is at most one for each row or group, or the splits themselves.

        Returns
        -------
        losses : ndarray of shape (folds, len(path))
            The mean loss of each model on each fold.
        sizes : ndarray of shape (folds,)
            The number of rows held out in each, or their total weight.
        """
        if not isinstance(folds, int):
            return self._cross_validate(folds)
        if folds not in self._losses:
            self._losses[folds] = self._cross_validate(folds)
        return self._losses[folds]

    def _cross_validate(self, folds: int | Splits) -> tuple[Array, Array]:
        grid, models = self.path.grid, len(self.path)
        losses, sizes = [], []
        for train, X, y, weights in self.problem.folds(self.sample, folds):
            try:
                path = self._fit(train, sealed(grid * train.share) if self.axis == "lam" else grid)
            except FitError as error:
                raise type(error)(f"In a cross-validation fold of {train.n} rows: {error}") from None
            if len(path) != models:
                raise BadData(f"The path has {models} models, but {len(path)} in a fold. Use the grid that is given.")
            losses.append(path.loss(X, y, weights))
            sizes.append(len(y) if weights is None else weights.sum())
        return sealed(np.array(losses)), sealed(np.array(sizes, float))

    def choose(self, criterion: Criterion | None, **options: object) -> Choice:
        """Apply a criterion, which may answer with just an index into the path. With none, take the last point.

        While its best point lies at the end of a grid that the method chose and can extend, it is asked again on a
        longer path. The tuning's own path stays as it is.
        """
        if criterion is None:
            return Choice(self.path, len(self.path) - 1)
        choice = self._ask(criterion, options)
        for _ in range(_EXTENSIONS):
            if (grid := self._longer_grid(choice)) is None:
                break
            try:
                choice = Tuning(self.problem, self.method, grid)._ask(criterion, options)
            except FitError:  # the method can go no further, as `ends_short` will say
                break
        return choice

    def _ask(self, criterion: Criterion, options: dict[str, object]) -> Choice:
        chosen = criterion(self, **options)
        if not isinstance(chosen, Choice):
            return Choice(self.path, range(len(self.path))[chosen])
        path, point, capped, lam, scores = chosen
        scores = None if scores is None else read_only(np.asarray(scores))
        return Choice(path, range(len(path))[point], capped, lam, scores)

    def _longer_grid(self, choice: Choice) -> np.ndarray | None:
        path, further = choice.path, self.method.function.traits.further
        if further is None or self._grid is not None or len(path.grid) == 1:
            return None
        best = choice.point if choice.scores is None else max(choice.point, int(choice.scores.argmin()))
        if not is_near_end(path, best, _END_OF_SIZES if self.axis == "size" else _END):
            return None
        grid = further(path.grid, path.sample.rank, self.method.options)
        return grid if grid is not None and is_cut_short(path, best, self.axis) else None

    def ends_short(self, choice: Choice) -> bool | None:
        """Whether a longer path might have given a materially different model.

        Parameters
        ----------
        choice : Choice
            What `choose` returned.

        Returns
        -------
        bool or None
            True if the choice lies against a cap on the degrees of freedom, or in the last twentieth of a grid that
            stops short of the full or all but unpenalised model. None if nothing was tuned along the grid.
        """
        path, point = choice.path, choice.point
        if self.axis == "none" or len(path.grid) == 1:
            return None
        if choice.capped:  # at n − 1 it is the rows that run out, whatever the cap
            return not isinstance(path, LinearPath) or bool(path.df[point] < path.sample.n - 1.5)
        return is_near_end(path, point, _END) and is_cut_short(path, point, self.axis)

    def penalty(self, choice: Choice) -> float | None:
        """The λ of a choice, if it has one."""
        return float(choice.path.values[choice.point]) if self.axis == "lam" else choice.lam
