"""What a design is, and what it asks of a fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, dataclass_transform

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from pydantic import Field

Array = NDArray[np.float64]
Scores = dict[str, Any]
"""Numbers, and vectors. A vector named `X_error` is an estimate less its target, and yields a bias and a variance."""

Rows = Annotated[int, Field(ge=3, le=10**12, description="rows in a training set")]
Columns = Annotated[int, Field(ge=1, le=10**12, description="features")]
Correlation = Annotated[float, Field(gt=-1, lt=1, description="correlation between neighbouring features")]

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, kw_only_default=True)
def keys(design: type[Class]) -> type[Class]:
    """A design's fields are its config keys."""
    return dataclass(frozen=True, kw_only=True)(design)


@dataclass(frozen=True)
class Data:
    """One training set. A design written as a function also says here what it knows of the truth.

    Parameters
    ----------
    X : ndarray of shape (n, p)
        The rows.
    y : ndarray of shape (n,)
        Floats for regression; booleans or whole numbers 0 to K − 1 for classes.
    beta : ndarray of shape (p,), optional
        The true slopes, if the mean of y (or the log-odds) is linear. They must be the same in every draw.
    signal : ndarray of shape (n,) or (n, K), optional
        The mean of y at each row; for classes, each one's probability, or only class 1's. By default X·beta, or its
        logistic function.
    sigma : float, optional
        The noise SD.
    held_out : (X, y), optional
        Test rows, which shrinklab fills in where the truth is unknown.
    groups : ndarray of shape (n,), optional
        A label for each row. Rows with one label stay on one side of every cross-validation fold.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.simulations import Data
    >>> def skewed(rng, n=100):
    ...     X, beta = rng.exponential(size=(n, 3)), np.array([1.0, 1.0, 0.0])
    ...     return Data(X, X @ beta + rng.normal(size=n), beta=beta, sigma=1.0)
    >>> skewed(np.random.default_rng(0)).X.shape
    (100, 3)
    """

    X: Array
    y: np.ndarray
    beta: Array | None = None
    signal: Array | None = None
    sigma: float | None = None
    held_out: tuple[Array, np.ndarray] | None = None
    groups: np.ndarray | None = None


class RegressionFit(Protocol):
    """Leading axes, if any, run along a path."""

    @property
    def slopes(self) -> Array | None:
        """None if the fit is not linear in the features."""

    @property
    def intercept(self) -> float | Array: ...
    @property
    def terms(self) -> list[tuple[int, ...]] | None:
        """The features and products in use, if there were products to choose from."""

    def predict(self, X: Array) -> Array:
        """The fitted mean at each row."""


class ClassFit(Protocol):
    """`slopes` is classes × features and `scores` classes × rows. `se` has the intercept's column last."""

    @property
    def slopes(self) -> Array | None: ...
    @property
    def intercept(self) -> Array: ...
    @property
    def se(self) -> Array | None: ...
    @property
    def calibrated(self) -> bool:
        """Whether the scores are log-probabilities, up to a constant for each row."""

    def scores(self, X: Array) -> Array: ...


class Population(ABC):
    """A design with its fixed parts drawn."""

    classes: int = 0
    """0 for regression."""
    sigma: float | None = None
    beta: Array | None = None

    @abstractmethod
    def draw(self, rng: Generator) -> Data:
        """One training set."""

    @abstractmethod
    def scorer(self, data: Data, stream: Callable[[], Generator]) -> Callable[[Any], Scores]:
        """Scores fits to `data`. A test sample, where one is needed, comes from `stream` and serves them all."""

    def errors(self, fit: Any) -> Array:
        """A vector whose squared length is the fit's risk."""
        raise ValueError("This design has no known truth.")


class Design(ABC):
    """A checked recipe for data. Making one draws nothing."""

    exclusive: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Pairs of keys of which the one given wins over the other's default."""

    task: str
    n: int
    p: int
    knows_truth: bool = True
    can_redraw: bool = True
    test_train_ratio: float = 0.0
    """Test rows over training rows, where replications reuse the same rows."""
    features: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @abstractmethod
    def population(self, rng: Generator) -> Population:
        """Draw the parts that all replications share."""

    @property
    def identity(self) -> Mapping[str, object]:
        """Everything that decides the draws; it seeds them."""
        return {"design": type(self).__name__} | {f.name: getattr(self, f.name) for f in fields(self)}  # type: ignore[arg-type]
