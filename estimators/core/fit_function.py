"""A method that is a plain function of X and y, and what it may answer."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from .arrays import Array
from .method import Options, Task
from .options import Option, options_of, parameters_of

_FIELDS = ("coef", "intercept", "se", "low", "high", "predict")
_FORMS = "p slopes, an intercept and p slopes, a mapping with `coef`, a function that predicts, or a fitted model"


def is_fit_function(code: object) -> bool:
    """Whether it is to be called with X and y, and not to make an estimator: it needs two such arguments."""
    if inspect.isclass(code) or hasattr(code, "traits") or not callable(code):
        return False
    first = list(parameters_of(code).values())[:2]
    needed = [p.name for p in first if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return len(needed) == 2 and (needed[0].lower().startswith("x") or needed[1].lower().startswith("y"))


def fit_options(function: Callable[..., object]) -> dict[str, Option]:
    """Its arguments after X and y, but for `rng`, which it is given."""
    return {name: option for name, option in options_of(function, 2).items() if name != "rng"}


@cache
def _takes_rng(function: Callable[..., object]) -> bool:
    return "rng" in options_of(function, 2)


@dataclass(frozen=True)
class Line:
    """A linear fit. For two classes it is of the log-odds; for more, `coef_` has a row for each class."""

    coef_: Array
    intercept_: Array
    coef_se_: Array | None = None
    coef_interval_: Array | None = None
    """Each slope's 95% interval, along a last axis."""


@dataclass(frozen=True)
class Regressor:
    """A function that gives the mean of y at new rows, as a fitted model."""

    predict: Callable[[Array], Array]


@dataclass(frozen=True)
class Classifier:
    """A function that gives each class's probability at new rows, or only class 1's, as a fitted model."""

    probabilities: Callable[[Array], Array]

    def predict_proba(self, X: Array) -> Array:
        """Rows × classes."""
        given = np.asarray(self.probabilities(X), float).reshape(len(X), -1)
        given = np.column_stack([1 - given, given]) if given.shape[1] == 1 else given
        if (given < 0).any() or (np.abs(given.sum(axis=1) - 1) > 1e-6).any():
            raise ValueError("For classes it should predict probabilities, from 0 to 1 and with a sum of 1.")
        return given

    def predict(self, X: Array) -> np.ndarray:
        """The likeliest class."""
        return self.predict_proba(X).argmax(axis=1)


@dataclass(frozen=True)
class FitFunction:
    """`function(X, y, **options)`. If it has an argument `rng`, that is a generator seeded by the replication."""

    function: Callable[..., object]
    options: Options = field(default_factory=dict)
    task: Task = "any"

    def fitted(self, X: Array, y: np.ndarray, classes: int, rng: np.random.Generator) -> object:
        """A Line, or else a model with `predict`."""
        seeding = {"rng": rng} if _takes_rng(self.function) else {}
        return as_model(self.function(X.copy(), y.copy(), **self.options, **seeding), X.shape[1], classes)


def as_model(answer: object, p: int, classes: int) -> object:
    """What a fit function returned, as a Line or a model with `predict`."""
    if isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[1]) > np.ndim(answer[0]):
        answer = {"intercept": answer[0], "coef": answer[1]}
    if isinstance(answer, Mapping):
        if stray := [str(name) for name in answer if name not in _FIELDS]:
            raise ValueError(f"Its answer has '{stray[0]}', but may have only {', '.join(_FIELDS)}.")
        if "predict" in answer and len(answer) > 1:
            raise ValueError("Its answer has both `predict` and coefficients, which might disagree. Give one.")
        if "predict" not in answer:
            return _line(answer, p, classes)
        answer = answer["predict"]
    if hasattr(answer, "predict"):
        return answer
    if callable(answer):
        return Classifier(answer) if classes else Regressor(answer)
    return _line({"coef": answer}, p, classes)


def _line(answer: Mapping[str, object], p: int, classes: int) -> Line:
    """A vector of p + 1 numbers has the intercept's first, as in R."""
    rows = classes if classes > 2 else 1
    if answer.get("coef") is None:
        raise ValueError(f"It should return {_FORMS}, but gave no coefficients.")
    given = {name: _numbers(name, answer[name], rows, p) for name in _FIELDS[:5] if answer.get(name) is not None}
    has_intercept = given["coef"].shape[1] > p
    if has_intercept and "intercept" in given:
        raise ValueError(f"It gave an intercept, and {p + 1} coefficients for {p} features. Leave one out.")
    intercept = given["coef"][:, :1] if has_intercept else given.get("intercept", np.zeros((rows, 1)))
    if not (np.isfinite(given["coef"]).all() and np.isfinite(intercept).all()):
        raise ValueError("Its coefficients are NaN or infinite. Give 0 for a feature that is left out.")
    if ("low" in given) != ("high" in given):
        raise ValueError("An interval needs both `low` and `high`.")
    slopes = {name: values[:, -p:] for name, values in given.items() if name != "intercept"}
    interval = np.stack([slopes["low"], slopes["high"]], axis=-1) if "low" in given else None
    return Line(slopes["coef"], intercept[:, 0], slopes.get("se"), interval)


def _numbers(name: str, value: object, rows: int, p: int) -> Array:
    """As a matrix with a row for each linear score."""
    try:
        values = np.array(value, float)
    except TypeError, ValueError:
        raise ValueError(f"It should return {_FORMS}, but its {name} is a {type(value).__name__}.") from None
    widths = (1,) if name == "intercept" else (p, p + 1)
    is_matrix = rows > 1 and name != "intercept"
    if values.size not in (rows * width for width in widths) or (is_matrix and values.shape[:1] != (rows,)):
        wanted = f"{' or '.join(map(str, widths))} numbers" + (f" for each of {rows} classes" if rows > 1 else "")
        raise ValueError(f"Its {name} has shape {values.shape}, but should have {wanted}.")
    return np.where(np.isnan(values), np.nan, values).reshape(rows, -1)  # R's NA is a NaN that signals
