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
    """One training set. A design written as a function also says here what it knows of the truth."""

    X: Array
    y: Any
    beta: Any = None
    """The true slopes, if the mean of y (or the log-odds) is linear."""
    signal: Any = None
    """The mean of y at each row, by default X·beta; for classes, each one's probability, or only class 1's."""
    sigma: float | None = None
    held_out: tuple[Array, Any] | None = None


class RegressionFit(Protocol):
    """Leading axes, if any, run along a path."""

    @property
    def slopes(self) -> Array | None: ...
    @property
    def intercept(self) -> Any: ...
    @property
    def terms(self) -> list[tuple[int, ...]] | None: ...
    def predict(self, X: Array) -> Array: ...


class ClassFit(Protocol):
    """`slopes` is classes × features and `scores` classes × rows. `se` has the intercept's column last."""

    @property
    def slopes(self) -> Array | None: ...
    @property
    def intercept(self) -> Any: ...
    @property
    def se(self) -> Array | None: ...
    @property
    def calibrated(self) -> bool: ...
    def scores(self, X: Array) -> Array: ...


class Population(ABC):
    """A design with its fixed parts drawn."""

    classes: int = 0
    """0 for regression."""
    sigma: float | None = None
    beta: Array | None = None

    @abstractmethod
    def draw(self, rng: Generator) -> Data: ...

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

    task: Any
    n: Any
    p: Any
    knows_truth: Any = True
    can_redraw: Any = True
    test_train_ratio: Any = 0.0
    """Test rows over training rows, where replications reuse the same rows."""
    features: Any = ()
    notes: Any = ()

    @abstractmethod
    def population(self, rng: Generator) -> Population: ...

    @property
    def identity(self) -> Mapping[str, Any]:
        """Everything that decides the draws; it seeds them."""
        return {"design": type(self).__name__} | {f.name: getattr(self, f.name) for f in fields(self)}  # type: ignore[arg-type]
