"""What a design is, and what it asks of a fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Protocol, dataclass_transform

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


@dataclass_transform(frozen_default=True, kw_only_default=True)
def keys[Class](design: type[Class]) -> type[Class]:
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
        Floats for regression; booleans, or the numbers 0 to K − 1, for classes.
    beta : ndarray of shape (p,), optional
        The true slopes of this draw, if the mean of y (or the log-odds) is linear.
    signal : callable, or ndarray of shape (n,) or (n, K), optional
        The mean of y, as a function of rows or at each of these; for classes, each one's probability, or only class
        1's. By default X·beta, or its logistic function.
    sigma : float, optional
        The noise SD.
    held_out : (X, y), optional
        A second sample from the same truth, to test on.
    groups : ndarray of shape (n,), optional
        A label for each row. Rows with one label stay on one side of every cross-validation fold.
    classes : int, optional
        The number of classes, or 0 for regression, where y does not show it.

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
    signal: Array | Callable[[Array], Array] | None = None
    sigma: float | None = None
    held_out: tuple[Array, np.ndarray] | None = None
    groups: np.ndarray | None = None
    classes: int | None = None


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


def read_only(array: np.ndarray) -> np.ndarray:
    """A view through which the array cannot be changed."""
    view = array.view()
    view.setflags(write=False)
    return view


class SharedPoints:
    """The evaluation points of a group of replications, drawn when they are first needed.

    Bias and variance need several fits on the same points. An honest SE needs several sets of points.
    """

    def __init__(self, stream: Callable[[], Generator]) -> None:
        self._stream = stream
        self._points: Any = None
        self.uses = 0

    def get[Drawn](self, draw: Callable[[Generator], Drawn]) -> Drawn:
        """What `draw` made of the group's stream."""
        self.uses += 1
        if self._points is None:
            self._points = draw(self._stream())
        return self._points


class Scorer(ABC):
    """Scores the fits to one draw, against that draw's truth."""

    beta: Array | None = None
    sigma: float | None = None

    @abstractmethod
    def __call__(self, fit: Any) -> Scores: ...

    def errors(self, fit: Any) -> Array:
        """A vector whose squared length is the fit's risk."""
        raise ValueError("This design has no known truth.")

    def uses_points(self, fit: Any) -> bool:
        """Whether `errors` of this fit are taken on the shared points, and so carry their noise."""
        return False


class Population(ABC):
    """A design with its fixed parts drawn.

    A draw takes X from its generator, and the noise and the labels from generators that it spawns. So designs that
    differ in n, p, σ or β have as much in common as they can.
    """

    classes: int = 0
    """0 for regression."""

    @abstractmethod
    def draw(self, rng: Generator) -> Data:
        """One training set."""

    def redraw(self, data: Data, rng: Generator) -> Data:
        """Another sample from the truth that gave `data`."""
        return self.draw(rng)

    @abstractmethod
    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        """A test sample, where one is needed, comes from `stream` and serves all the fits to `data`."""


class Design(ABC):
    """A checked description of data."""

    exclusive: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Pairs of keys of which the one given wins over the other's default."""
    replaces: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Keys that win over the defaults of some others, and never lose to them."""

    task: str
    n: int
    p: int
    knows_truth: bool = True
    can_redraw: bool = True
    truth_varies: bool = False
    """Whether each draw has a truth of its own. Fits then have a risk, but no bias or variance."""
    has_missing: bool = False
    """Whether X holds NaN, which only some scikit-learn estimators accept."""
    test_train_ratio: float = 0.0
    """Test rows over training rows, where replications reuse the same rows."""
    features: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @abstractmethod
    def population(self, rng: Generator) -> Population:
        """Draw the parts that all replications share."""

    def _set(self, **attributes: object) -> None:
        """Record what the keys decide, although the design is frozen."""
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    @property
    def knows_beta(self) -> bool:
        """Whether the truth has coefficients."""
        return self.knows_truth

    @property
    def heavy_tails(self) -> bool:
        """Whether the noise's square has no usable variance, so that no SE of a least-squares risk can be trusted."""
        return False

    @property
    def random_rows(self) -> bool:
        """Whether XᵀX differs from draw to draw."""
        return True

    @property
    def identity(self) -> Mapping[str, object]:
        """Everything that decides the draws, besides the seed."""
        return {"design": type(self).__name__} | {f.name: getattr(self, f.name) for f in fields(self)}  # type: ignore[arg-type]
