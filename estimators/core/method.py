"""What a path method is: a function from a sample and a grid to a path, and a few facts about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from .options import Option, options_of

Task = Literal["regression", "classes", "any"]
Taken = Literal["rng", "support"]
Axis = Literal["lam", "size", "steps", "shrinkage", "none"]
Options = Mapping[str, Any]
"""A method's options by name."""
Reach = Callable[[int, int, Options], object]
Further = Callable[[np.ndarray, int, Options], np.ndarray | None]

GridSize = Annotated[int, Field(ge=2, le=10_000, description="points on the grid")]
MaxSize = Annotated[int | None, Field(ge=0, description="largest model searched")]

SAMPLE_OPTIONS = {
    "standardize": Option(True, Annotated[bool, Field(description="scale columns to SD 1 in each fit and fold")]),
    "fit_intercept": Option(True, Annotated[bool, Field(description="fit an unpenalised intercept")]),
}


@dataclass(frozen=True)
class Traits:
    """What `@method` records about a function."""

    task: Task | Callable[[Options], Task]
    axis: Axis | Callable[[Options], Axis]
    reach: Reach | None
    further: Further | None = None
    takes: tuple[Taken, ...] = ()
    selects: bool = True


def method[Function: Callable[..., object]](
    axis: Axis | Callable[[Options], Axis] = "lam",
    task: Task | Callable[[Options], Task] = "regression",
    reach: Reach | None = None,
    further: Further | None = None,
    takes: tuple[Taken, ...] = (),
    selects: bool = True,
) -> Callable[[Function], Function]:
    """Mark `function(sample, grid=None, **options) -> path` as a path method.

    The function chooses its own grid when given None. Grids run from the simplest model to the most flexible.

    Parameters
    ----------
    axis : {"lam", "size", "steps", "shrinkage", "none"} or callable, default="lam"
        What the grid holds, or a function of the options that says so. A fold scales "lam" by its share of the rows.
        "none" is a single fit.
    task : {"regression", "classes", "any"} or callable, default="regression"
        What y holds, or a function of the options that says so.
    reach : callable, optional
        Given n, p and the options, raises the FitError that a fit of that shape is sure to meet.
    further : callable, optional
        Given a grid, the sample's rank and the options, returns a longer grid, or None. It is asked when a criterion's
        best point lies at the end of the method's own grid and the path has more to give.
    takes : tuple of {"rng", "support"}, default=()
        Keyword arguments that are passed to the function, and are not options: a random generator, and which true
        coefficients are not zero (None outside a simulation).
    selects : bool, default=True
        Whether columns enter along the path, whose order then ranks them. If not, the sizes of their slopes do.

    Returns
    -------
    callable
        A decorator, which returns the function itself with these facts as its `traits`.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import LinearPath, Sample, method
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> @method(axis="lam")
    ... def thresholded(sample, grid=None):
    ...     grid = np.array([10.0, 1.0]) if grid is None else grid
    ...     slopes = sample.response @ sample.Z / sample.n
    ...     return LinearPath(sample, grid, slopes * (np.abs(slopes) > grid[:, None]))
    >>> thresholded(Sample(X, y)).sizes.tolist()
    [0, 2]
    """

    def mark(function: Function) -> Function:
        function.traits = Traits(task, axis, reach, further, takes, selects)  # type: ignore[attr-defined]
        return function

    return mark


@cache
def method_options(function: Callable[..., object]) -> Mapping[str, Option]:
    """A method's own options, and those of the sample that it is given."""
    return {**_own_options(function), **SAMPLE_OPTIONS}


def _own_options(function: Any) -> dict[str, Option]:
    return {name: option for name, option in options_of(function, 2).items() if name not in function.traits.takes}


@cache
def _defaults(function: Callable[..., object]) -> dict[str, Any]:
    return {name: option.default for name, option in _own_options(function).items()}


@dataclass(frozen=True)
class Method:
    """A path method with its options."""

    function: Any
    options: Options = field(default_factory=dict)
    standardize: bool = True
    fit_intercept: bool = True

    @classmethod
    def of(cls, function: Callable[..., object], **given: Any) -> Method:
        """The function with the options given, and its defaults for the rest."""
        options = _defaults(function) | given
        return cls(function, options, options.pop("standardize", True), options.pop("fit_intercept", True))

    @property
    def axis(self) -> Axis:
        """What the grid holds, with these options."""
        axis = self.function.traits.axis
        return axis(self.options) if callable(axis) else axis

    @property
    def task(self) -> Task:
        """What y holds, with these options."""
        task = self.function.traits.task
        return task(self.options) if callable(task) else task
