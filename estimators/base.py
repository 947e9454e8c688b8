"""What the scikit-learn classes share: checking input, running a method and a criterion, and keeping the result."""

import inspect
import numbers
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from shrinklab.estimators.core.arrays import Array, read_only
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.folds import group_codes
from shrinklab.estimators.core.method import Method, method_options
from shrinklab.estimators.core.options import options_of
from shrinklab.estimators.core.paths import Path
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.tuning import Choice, Criterion, Problem, Splits, Tuning
from shrinklab.estimators.core.weights import among_weighted, checked_weights

from . import criteria
from .plain_input import plain_response, plain_rows
from .sparse import dense

parameters = dataclass(kw_only=True, repr=False, eq=False)
"""Writes the `__init__` that scikit-learn asks for."""

FLOATS: dict[str, object] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}
"""How scikit-learn is asked to convert an array. A Sample checks the values, and says where a bad one is."""

_NEW_ROWS: dict[str, object] = {"accept_sparse": "csr", "dtype": np.float64, "order": "C", "reset": False}


@dataclass(frozen=True)
class FittedPath:
    """The m models that a criterion chose among, simplest first and in the original units: an estimator's `path_`.

    Attributes
    ----------
    values : ndarray of shape (m,)
        The penalty, size, number of steps or shrinkage of each.
    coef, intercept : ndarray or None
        Each model's `coef_` and `intercept_`, stacked along a first axis of length m. None for QDA.
    scores : ndarray of shape (m,) or None
        What the criterion minimised, if anything.
    chosen : int
        The index of the model chosen.
    knots : ndarray or None
        For the lasso and its relatives, unless solved by descent or at one `lam` on large data: the penalties at which
        a column enters or leaves.
    events : ndarray or None
        At each knot, j + 1 if column j enters and −(j + 1) if it leaves.
    capped : bool or None
        Whether the choice lies against the criterion's cap on the degrees of freedom, if it had one.
    ends_short : bool or None
        Whether the choice lies at the end of a path that was cut short, so that a longer one might have given a
        materially different model. None if nothing was tuned along the path.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Lasso
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> path = Lasso().fit(X, y).path_
    >>> path.coef.shape
    (100, 5)
    >>> path.events[:2].tolist()
    [1, 2]
    """

    values: Array
    coef: Array | None
    intercept: Array | None
    scores: Array | None
    chosen: int
    knots: Array | None = None
    events: Array | None = None
    capped: bool | None = None
    ends_short: bool | None = None


class _Rows(NamedTuple):
    """What `fit` takes for each row."""

    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None
    weights: Array | None


def _copy(array: np.ndarray | None) -> np.ndarray | None:
    return None if array is None else array.copy()


def _ignores_groups(splitter: BaseCrossValidator) -> bool:
    """scikit-learn's own splitters, and its wrapper for a list of splits, say whether they read groups."""
    built_in = type(splitter).__module__.startswith("sklearn.")
    return built_in and not splitter.get_metadata_routing().consumes("split", ["groups"])


def _with_inherited_sections(cls: type) -> str:
    """A numpydoc docstring with the bases' Parameters and Attributes added, so that each is described only once."""
    docs = [inspect.cleandoc(base.__doc__ or "") for base in cls.__mro__ if base.__module__.startswith("shrinklab.")]
    parts = [re.split(r"\n\n\w+\n-+\n", docs[0])[0]]
    for title in ("Parameters", "Attributes"):
        section = "\n".join(re.findall(rf"^{title}\n-+\n((?:.+\n?)+)", "\n\n".join(docs), re.MULTILINE))
        entries = dict.fromkeys(re.findall(r"^\w+ :.*(?:\n .+)*", section, re.MULTILINE))
        parts.append("\n".join([title, "-" * len(title), *entries]))
    return "\n\n".join(parts + re.findall(r"^Examples\n.*", docs[0], re.MULTILINE | re.DOTALL))


class PathEstimator(BaseEstimator):
    """A path method as a scikit-learn estimator.

    Attributes
    ----------
    lam_ : float or None
        The penalty of the chosen model. It is 0 where there is nothing to tune, and None where a size, a number of
        steps or a shrinkage was chosen without `lam`.
    status_ : str
        "ok"; or "no_mle" for an unpenalised logistic regression of separated classes.
    path_ : FittedPath
        All the models that the criterion chose among.
    n_features_in_ : int
        The number of columns, p.
    """

    _method: ClassVar[Callable[..., Path]]
    _classifies: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: object) -> None:
        super().__init_subclass__(**kwargs)
        if cls.__doc__ and cls.__module__.startswith("shrinklab."):
            cls.__doc__ = _with_inherited_sections(cls)

    def _function(self) -> Callable[..., Path]:
        return type(self)._method

    def _prepare(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Plain arrays go straight to the kernels, which check every value. scikit-learn converts the rest."""
        plain, response = plain_rows(X), plain_response(y, "iub" if self._classifies else "fiu")
        if plain and response is not None:
            values, names = plain
            self.n_features_in_ = values.shape[1]
            if names:
                self.feature_names_in_ = np.array(names, dtype=object)
            return values, response
        labels = {"dtype": None} if self._classifies else {}
        checks = FLOATS | {"accept_sparse": "csr"}, FLOATS | labels | {"ensure_2d": False}
        rows, y = validate_data(self, X, y, validate_separately=checks)
        return dense(rows), column_or_1d(y, warn=True)

    def _forget(self) -> None:
        """Discard the last fit, so that one that fails cannot leave a mixture of the two."""
        if hasattr(self, "n_features_in_"):
            attributes = self.__dict__
            for name in [name for name in attributes if name[-1] == "_" or name == "_fit"]:
                del attributes[name]

    def _encode(self, y: np.ndarray, reset: bool) -> np.ndarray:
        return y

    def _new_rows(self, X: ArrayLike) -> Array:
        """Sparse rows stay sparse for a model that is linear in them."""
        if hasattr(self, "_fit") and (plain := plain_rows(X)):
            (values, names), known = plain, getattr(self, "feature_names_in_", None)
            fits = values.shape[1] == self.n_features_in_ and names == (None if known is None else known.tolist())
            if fits and np.isfinite(values).all():
                return np.ascontiguousarray(values)
        check_is_fitted(self)
        rows = validate_data(self, X, **_NEW_ROWS)
        return dense(rows) if self._fit.slopes is None else rows

    def _run(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        X_val: ArrayLike | None,
        y_val: ArrayLike | None,
    ) -> Self:
        self._forget()
        function = self._function()
        options = {
            name: option.checked(name, getattr(self, name, option.default))
            for name, option in method_options(function).items()
        }
        X, labels = self._prepare(X, y)
        y, groups = self._encode(labels, reset=True), None if groups is None else np.asarray(groups)
        given = _Rows(X, y, groups, None if sample_weight is None else checked_weights(sample_weight, len(X)))
        X, y, groups, weights = given if given.weights is None else self._weighed(given, labels)

        def validation() -> tuple[Array, np.ndarray]:
            rows, responses = validate_data(self, X_val, y_val, **_NEW_ROWS)
            responses = np.ascontiguousarray(self._encode(responses, reset=False), None if classes else np.float64)
            return read_only(dense(rows, "X_val")), read_only(responses)

        classes = len(self.classes_) if self._classifies else 0
        if (X_val is None) != (y_val is None):
            raise ValueError("A second data set needs both X_val and y_val.")
        second = None if X_val is None else validation
        problem = Problem(X, y, classes, self._shuffler, validation=second, groups=groups, weights=weights)
        tuning, choice = self._tune(problem, Method.of(function, **options), given)
        self._keep(tuning, choice)
        return self

    def _weighed(self, given: _Rows, labels: np.ndarray) -> _Rows:
        """The rows of positive weight. A class that has none of them is forgotten."""
        X, y, groups, weights = given
        if weights is None or weights.all():
            return given
        Sample(X, y)  # checked whole, so that a message gives the caller's row numbers
        if groups is not None:
            group_codes(groups, len(X))
        kept = weights > 0
        y = self._encode(labels[kept], reset=True)
        return _Rows(X[kept], y, None if groups is None else groups[kept], weights[kept])

    def _shuffler(self) -> np.random.Generator | np.random.RandomState:
        seed = getattr(self, "random_state", 0)
        try:
            return seed if isinstance(seed, np.random.RandomState) else np.random.default_rng(seed)
        except TypeError, ValueError:
            raise ValueError(f"random_state={seed} is not valid: it should be an integer from 0, or None.") from None

    def _tune(self, problem: Problem, method: Method, rows: _Rows) -> tuple[Tuning, Choice]:
        if problem.groups is not None or problem.validation is not None:
            given = "X_val and y_val" if problem.groups is None else "groups"
            raise ValueError(f"{given} would not be used: there is nothing to tune. Leave them out.")
        tuning = Tuning(problem, method)
        return tuning, tuning.choose(None)

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        path, point = choice.path, choice.point
        self._fit: Any = path.writable_fit(point)
        self.status_ = path.status(point)
        self.lam_ = 0.0 if tuning.axis == "none" else tuning.penalty(choice)
        coef, intercept = self._coefficients(self._fit)
        if coef is not None:
            self.coef_, self.intercept_ = coef, intercept
            alone = coef[None], np.array([intercept])
            coef, intercept = alone if len(path) == 1 else self._coefficients(path.writable_fit(slice(None)))
        values, scores = path.grid.repeat(len(path) // len(path.grid)), _copy(choice.scores)
        knots, events = _copy(getattr(path, "knots", None)), _copy(getattr(path, "events", None))
        ends_short = tuning.ends_short(choice)
        self.path_ = FittedPath(values, coef, intercept, scores, point, knots, events, choice.capped, ends_short)

    def _coefficients(self, fit: Any) -> tuple[Any, Any]:
        return fit.coef, fit.intercept

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")


class UntunedEstimator(PathEstimator):
    """A method with nothing to tune."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.
        y : array-like of shape (n,)
            The responses, or the class labels.
        sample_weight : array-like of shape (n,), optional
            What each row's loss is multiplied by. A whole number is that many copies of the row.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._run(X, y, sample_weight, groups=None, X_val=None, y_val=None)


@parameters
class TunedEstimator(PathEstimator):
    """A path method with a criterion that picks a point on its path.

    Parameters
    ----------
    criterion : str or callable, default="cv"
        What picks the model: "cv", "cv_1se", "loo" or "validation"; except for LDA and QDA, "aic", "bic", "ebic" or
        "mdl"; for regression, "cp" or "gcv". A function is given a `Tuning` and returns an index into its path.
    folds : int, splitter or iterable of (train, test) rows, default=10
        The folds of cross-validation. Counted folds are shuffled, and stratified for classes.
    cv : int, splitter or iterable of (train, test) rows, optional
        scikit-learn's name for `folds`. If given, it takes their place.
    standardize : bool, default=True
        Scale the columns to SD 1 inside each fit and each fold, so that a penalty or a shrinkage treats them alike.
        Searches do not depend on it. Coefficients are in the original units either way.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the shuffling of counted folds.
    """

    criterion: str | Criterion = "cv"
    folds: int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]] = 10
    cv: int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]] | None = None
    standardize: bool = True
    random_state: int | np.random.Generator | np.random.RandomState | None = 0

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Fit the path, and keep the model that the criterion picks.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.
        y : array-like of shape (n,)
            The responses, or the class labels.
        sample_weight : array-like of shape (n,), optional
            What each row's loss is multiplied by, in the fit and in cross-validation. At a given penalty or size, a
            whole number is that many copies of the row. A row of weight 0 is dropped, and the n of an information
            criterion is the number of rows that are left.
        groups : array-like of shape (n,), optional
            A label for each row. Counted folds keep a group's rows together, as do those that an information
            criterion makes on crowded data, and "loo" leaves out a group at a time. A splitter is passed them.
        X_val, y_val : array-like of shapes (n_val, p) and (n_val,), optional
            The second data set of criterion="validation".

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        ValueError
            If `groups`, or `X_val` and `y_val`, are given to a criterion that has no use for them.
        """
        return self._run(X, y, sample_weight, groups, X_val, y_val)

    def _tune(self, problem: Problem, method: Method, rows: _Rows) -> tuple[Tuning, Choice]:
        if method.axis == "none":
            return super()._tune(problem, method, rows)
        given = {name: value for name in ("lam", "size", "sigma") if (value := getattr(self, name, None)) is not None}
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
            name, folds = ("folds", self.folds) if self.cv is None else ("cv", self.cv)
            counted = isinstance(folds, numbers.Number)
            options["folds"] = schema["folds"].checked(name, folds) if counted else self._splits(name, folds, rows)
        tuning = Tuning(problem, method, grid)
        if criterion not in criteria.BY_NAME.values():  # a user's own may use anything
            return tuning, tuning.choose(criterion, **options)
        name = "a given lam or size" if criterion is criteria.fixed else f"criterion={criterion.__name__!r}"
        if problem.validation is not None and criterion is not criteria.validation:
            raise ValueError(f"X_val and y_val would not be used with {name}. They are for criterion='validation'.")
        choice = tuning.choose(criterion, **options)
        if problem.groups is not None:
            if not criteria.makes_folds(criterion, options, tuning, choice):
                raise ValueError(f"groups would not be used with {name}, which makes no folds. Leave them out.")
            _ = problem.group_codes  # they are checked even where these data needed no folds
        return tuning, choice

    def _criterion(self, method: Method) -> Criterion:
        if callable(self.criterion):
            return self.criterion
        task = method.task
        criterion = criteria.BY_NAME.get(str(self.criterion))
        if criterion is None or not criteria.suits(criterion, task, method.axis):
            usable = [name for name, other in criteria.BY_NAME.items() if criteria.suits(other, task, method.axis)]
            raise ValueError(
                f"criterion={self.criterion!r} is not one of {type(self).__name__}'s: {', '.join(usable)}."
            )
        return criterion

    def _splits(self, name: str, folds: Any, given: _Rows) -> Splits:
        """The caller's folds, which number all the rows, as folds of those with positive weight."""
        if isinstance(folds, str) or not (hasattr(folds, "split") or isinstance(folds, Iterable)):
            wanted = "a number of folds, a splitter, or pairs of training and test rows"
            raise ValueError(f"{name}={folds} is not valid: it should be {wanted}.")
        X, y, groups, weights = given
        rows = np.arange(len(y))
        splitter = check_cv(folds, y, classifier=is_classifier(self))
        if groups is not None and _ignores_groups(splitter):
            raise ValueError(
                "groups would not be used by these folds. Set folds to a count or a splitter like GroupKFold."
            )
        splits = tuple((rows[train], rows[test]) for train, test in splitter.split(read_only(X), read_only(y), groups))
        if weights is not None:
            splits = among_weighted(splits, weights)
        if not splits or not all(len(train) and len(test) for train, test in splits):
            counted = "rows" if weights is None else "rows of positive weight"
            raise BadData(f"folds must give at least one split, with {counted} on both sides.")
        return splits
