"""What a path method is: a function from a sample and a grid to a path, and a few facts about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from .options import Option, options_of

Task = Literal["regression", "classes"]
Axis = Literal["lam", "size", "steps", "shrinkage", "none"]
Function = TypeVar("Function", bound=Callable[..., Any])

GridSize = Annotated[int, Field(ge=2, le=10_000, description="points on the grid")]
MaxSize = Annotated[int | None, Field(ge=0, description="largest model searched")]

SAMPLE_OPTIONS = {
    "standardize": Option(True, Annotated[bool, Field(description="scale columns to SD 1 in each fit and fold")]),
    "fit_intercept": Option(True, Annotated[bool, Field(description="fit an unpenalised intercept")]),
}


@dataclass(frozen=True)
class Traits:
    task: Task
    axis: Axis | Callable[[Mapping[str, Any]], Axis]
    reach: Callable[[int, int, Mapping[str, Any]], None] | None


def method(
    axis: Axis | Callable[[Mapping[str, Any]], Axis] = "lam",
    task: Task = "regression",
    reach: Callable[[int, int, Mapping[str, Any]], None] | None = None,
) -> Callable[[Function], Function]:
    """Mark `function(sample, grid, **options) -> path` as a path method.

    The function chooses its own grid when given None. Grids run from the simplest model to the most flexible.

    axis:  what the grid holds, or a function of the options that says so. A fold scales `lam` by its share of rows.
    reach: given n, p and the options, raises the FitError that a fit of that shape is sure to meet.
    """

    def mark(function: Function) -> Function:
        function.traits = Traits(task, axis, reach)  # type: ignore[attr-defined]
        return function

    return mark


def method_options(function: Callable[..., Any]) -> Mapping[str, Option]:
    return {**options_of(function, 2), **SAMPLE_OPTIONS}


@dataclass(frozen=True)
class Method:
    """A path method with its options."""

    function: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    standardize: bool = True
    fit_intercept: bool = True

    @classmethod
    def of(cls, function: Callable[..., Any], **given: Any) -> "Method":
        options = {name: option.default for name, option in options_of(function, 2).items()} | given
        shared = {name: options.pop(name, True) for name in SAMPLE_OPTIONS}
        return cls(function, options, **shared)

    @property
    def axis(self) -> Axis:
        axis = self.function.traits.axis
        return axis(self.options) if callable(axis) else axis
