"""The function whose root `solve` looks for, and what was found in words."""

import math
from dataclasses import replace

from shrinklab.bench.measures import measure_named
from shrinklab.bench.planning.plan import Question, Setting
from shrinklab.bench.planning.questions import Problem
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import Solution

from .cell_results import read_cell
from .estimates import estimates, with_marks
from .pairs import Pairs
from .roots import Found, Root
from .statistics import Estimate

_UNKNOWN = Estimate(math.nan, math.nan, 0, 0)


def gap_at(store: Store, setting: Setting | None, question: Question) -> Estimate:
    """The measure less the value, or the first method's less the second's."""
    cells, measure = [read_cell(store, setting, cell) for cell in setting.cells] if setting else [], question.measure
    if not cells or not all(cell.has(measure) for cell in cells):
        return _UNKNOWN
    if question.value is None:
        return with_marks(Pairs.of(cells[0], cells[1], measure).difference(), [(cell, measure) for cell in cells])
    estimate = estimates(cells[0], [measure])[measure]
    return replace(estimate, mean=estimate.mean - question.value)


def solutions(found: Found, problem: Problem, question: Question) -> list[Solution]:
    """One for each root, or one that says why there is none."""
    points = ", ".join(f"{x:g}" for x in found.doubtful)
    signs = set(found.signs.values()) - {0}
    if found.roots:
        doubt = f" At {points} the sign is unclear, so another root may lie there." if points else ""
        return [_solution(root, len(found.roots), doubt, problem, question) for root in found.roots]
    if not found.is_defined:
        reading = f"At no point does {question.measure} have a value: the fits failed, or it does not apply to them."
    elif not signs:
        reading = f"At no point is {question.measure} known to differ from {_rival(problem, question)}."
    elif points:
        reading = f"{_state(signs.pop(), problem, question)} wherever that is clear, but at {points} it is not."
    else:
        reading = f"No root: {_state(signs.pop(), problem, question)} at all {len(found.signs)} points of the scan."
    return [Solution(problem.where, "unclear" if points else "none", reading, mark=found.mark)]


def _solution(root: Root, count: int, doubt: str, problem: Problem, question: Question) -> Solution:
    reading = f"One of {count} roots. " if count > 1 else ""
    reading += f"Above it, {_state(1 if root.rises else -1, problem, question)}."
    if not root.is_precise:
        reading += f" The interval is wider than asked, at {root.reps:,} replications."
    status = "several" if count > 1 else "found"
    return Solution(problem.where, status, reading + doubt, root.value, root.low, root.high, root.reps, root.mark)  # type: ignore[arg-type]


def _rival(problem: Problem, question: Question) -> str:
    return "one method to the other" if question.value is None else f"{question.value:g}"


def _state(sign: int, problem: Problem, question: Question) -> str:
    """What it means that the function has this sign."""
    if question.value is not None:
        return f"{question.measure} is {'above' if sign > 0 else 'below'} {question.value:g}"
    if better := measure_named(question.measure).better:
        return f"{problem.names[sign * better < 0]} is the better"
    return f"{problem.names[sign < 0]} has the higher {question.measure}"
