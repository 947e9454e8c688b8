"""What the scikit-learn classes share: checking input, running a method and a criterion, and keeping the result."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.method import Method, method_options
from shrinklab.estimators.core.options import options_of
from shrinklab.estimators.core.tuning import Choice, Problem, Splits, Tuning

from . import criteria

parameters = dataclass(kw_only=True, repr=False, eq=False)
"""Writes the `__init__` that scikit-learn asks for."""

FLOATS: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}
"""How scikit-learn is asked to convert an array. A Sample checks the values, and says where a bad one is."""


@dataclass(frozen=True)
class FittedPath:
    """The models that a criterion chose among, in the original units."""

    values: Array
    """The penalty, size, number of steps or shrinkage of each."""
    coef: Array | None
    intercept: Array | None
    scores: Array | None
    """What the criterion minimised."""
    chosen: int
    knots: Array | None = None
    events: Array | None = None
    """For the lasso and its relatives: at each knot, j + 1 if column j enters and −(j + 1) if it leaves."""
    capped: bool | None = None
    """Whether the choice lies against the criterion's cap on the degrees of freedom, if it had one."""


class PathEstimator(BaseEstimator):
    _method: ClassVar[Callable[..., Any]]
    _classifies: ClassVar[bool] = False

    def _function(self) -> Callable[..., Any]:
        return type(self)._method

    def _prepare(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Plain arrays go straight to the kernels, which check every value. scikit-learn converts the rest."""
        if (
            type(X) is np.ndarray is type(y)
            and X.dtype == np.float64
            and (X.ndim, y.ndim) == (2, 1)
            and X.size
            and y.dtype.kind in ("iub" if self._classifies else "fiu")
        ):
            self.n_features_in_ = X.shape[1]
            return X, y
        labels = {"dtype": None} if self._classifies else {}
        X, y = validate_data(self, X, y, validate_separately=(FLOATS, FLOATS | labels | {"ensure_2d": False}))
        return X, column_or_1d(y, warn=True)

    def _forget(self) -> None:
        """Discard the last fit, so that one that fails cannot leave a mixture of the two."""
        if "n_features_in_" in self.__dict__:
            for name in [name for name in self.__dict__ if name.endswith("_") or name == "_fit"]:
                del self.__dict__[name]

    def _encode(self, y: Any, reset: bool) -> Any:
        return y

    def _new_rows(self, X: Any) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def _run(self, X: Any, y: Any, groups: Any = None, X_val: Any = None, y_val: Any = None) -> Self:
        self._forget()
        function = self._function()
        options = {
            name: option.checked(name, self.__dict__.get(name, option.default))
            for name, option in method_options(function).items()
        }
        X, labels = self._prepare(X, y)
        y = self._encode(labels, reset=True)

        def validation() -> tuple[Array, Any]:
            rows, responses = validate_data(self, X_val, y_val, dtype=np.float64, order="C", reset=False)
            return rows, np.ascontiguousarray(self._encode(responses, reset=False), None if classes else np.float64)

        classes = len(self.classes_) if self._classifies else 0
        problem = Problem(X, y, classes, self._shuffler, validation=None if X_val is None else validation)
        tuning, choice = self._tune(problem, Method.of(function, **options), groups)
        self._keep(tuning, choice)
        return self

    def _shuffler(self) -> Any:
        seed = self.__dict__.get("random_state", 0)
        try:
            return seed if isinstance(seed, np.random.RandomState) else np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise ValueError(f"random_state={seed} is not valid: it should be an integer from 0, or None.") from None

    def _tune(self, problem: Problem, method: Method, groups: Any) -> tuple[Tuning, Choice]:
        tuning = Tuning(problem, method)
        return tuning, tuning.choose(None)

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        path, point = choice.path, choice.point
        self._fit: Any = path.fit(point)
        self.status_ = path.status(point)
        self.lam_ = 0.0 if tuning.axis == "none" else tuning.penalty(choice)
        coef, intercept = self._coefficients(self._fit)
        if coef is not None:
            self.coef_, self.intercept_ = coef, intercept
            alone = coef[None], np.array([intercept])
            coef, intercept = alone if len(path) == 1 else self._coefficients(path.fit(slice(None)))
        knots, events = getattr(path, "knots", None), getattr(path, "events", None)
        self.path_ = FittedPath(path.values, coef, intercept, choice.scores, point, knots, events, choice.capped)

    def _coefficients(self, fit: Any) -> tuple[Any, Any]:
        return fit.coef, fit.intercept

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")


@parameters
class TunedEstimator(PathEstimator):
    criterion: str | Callable[..., Any] = "cv"
    folds: Any = 10
    standardize: bool = True
    random_state: Any = 0

    def fit(self, X: Any, y: Any, groups: Any = None, X_val: Any = None, y_val: Any = None) -> Self:
        """Fit to X (n × p) and y (n). `groups` is for a splitter; X_val and y_val are for criterion="validation"."""
        return self._run(X, y, groups, X_val, y_val)

    def _tune(self, problem: Problem, method: Method, groups: Any) -> tuple[Tuning, Choice]:
        if method.axis == "none":
            return super()._tune(problem, method, groups)
        given = {name: value for name in ("lam", "size", "sigma") if (value := self.__dict__.get(name)) is not None}
        criterion, grid = self._criterion(method), None
        if "lam" in given and np.ndim(given["lam"]) == 1 and method.axis == "lam":
            option = options_of(criteria.fixed, 1)["lam"]
            grid = np.unique([option.checked("lam", lam) for lam in given.pop("lam")]).astype(float)[::-1].copy()
            if not len(grid):
                raise ValueError("lam is empty. Give at least one penalty, or None for a grid chosen from the data.")
        if "lam" in given and "size" in given:
            raise ValueError("Give either lam or size, not both.")
        if "lam" in given or "size" in given:
            criterion = criteria.fixed
        elif criterion is criteria.fixed:
            raise ValueError("criterion='fixed' needs a number for lam or size.")
        schema = options_of(criterion, 1)
        options = {name: schema[name].checked(name, value) for name, value in given.items() if name in schema}
        if "folds" in schema:
            if not isinstance(self.folds, numbers.Number):
                options["folds"] = self._splits(problem, groups)
            elif groups is None:
                options["folds"] = schema["folds"].checked("folds", self.folds)
            else:
                raise ValueError("Shuffled folds would split the groups up. Set folds to a splitter like GroupKFold.")
        tuning = Tuning(problem, method, grid)
        return tuning, tuning.choose(criterion, **options)

    def _criterion(self, method: Method) -> Callable[..., Any]:
        if callable(self.criterion):
            return self.criterion
        task = method.function.traits.task
        criterion = criteria.BY_NAME.get(str(self.criterion))
        if criterion is None or not criteria.suits(criterion, task, method.axis):
            usable = [name for name, other in criteria.BY_NAME.items() if criteria.suits(other, task, method.axis)]
            raise ValueError(
                f"criterion={self.criterion!r} is not one of {type(self).__name__}'s: {', '.join(usable)}."
            )
        return criterion

    def _splits(self, problem: Problem, groups: Any) -> Splits:
        if isinstance(self.folds, str) or not (hasattr(self.folds, "split") or isinstance(self.folds, Iterable)):
            wanted = "a number of folds, a splitter, or pairs of training and test rows"
            raise ValueError(f"folds={self.folds} is not valid: it should be {wanted}.")
        rows = np.arange(len(problem.y))
        splitter = check_cv(self.folds, problem.y, classifier=is_classifier(self))
        splits = tuple((rows[train], rows[test]) for train, test in splitter.split(problem.X, problem.y, groups))
        if not splits or not all(len(train) and len(test) for train, test in splits):
            raise BadData("folds must give at least one split, with rows on both sides.")
        return splits
