"""Which methods and data a criterion can be applied to."""

from collections.abc import Callable
from dataclasses import dataclass

from shrinklab.estimators.core.method import Axis, Task

AXES_WITH_DF: tuple[Axis, ...] = ("lam", "size", "steps")


@dataclass(frozen=True)
class Needs:
    """Where a criterion makes sense. As a decorator, `@needs(…)`, it marks a criterion with these conditions."""

    tasks: tuple[Task, ...] = ("regression", "classes")
    axes: tuple[Axis, ...] = (*AXES_WITH_DF, "shrinkage")
    truth: bool = False

    def __call__[Function: Callable[..., object]](self, criterion: Function) -> Function:
        criterion.needs = self  # type: ignore[attr-defined]
        return criterion


needs = Needs


def suits(criterion: Callable[..., object], task: Task, axis: Axis, truth: bool = False) -> bool:
    """Whether a criterion can tune a method with this task and axis, with or without a known truth."""
    wants = getattr(criterion, "needs", Needs())
    return task in (*wants.tasks, "any") and axis in wants.axes and (truth or not wants.truth)
