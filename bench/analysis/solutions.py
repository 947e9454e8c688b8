"""The function whose root `solve` looks for, and what was found in words."""

import math
from collections.abc import Iterable
from dataclasses import replace

from shrinklab.bench.measures import measure_named, summary_in, summary_record
from shrinklab.bench.planning.plan import Question, Setting
from shrinklab.bench.planning.questions import Problem
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import Solution
from shrinklab.reports.model.text import sentences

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
    if found.roots:
        return [_solution(root, found, problem, question) for root in found.roots]
    signs, measure = set(found.signs.values()) - {0}, _label(question.measure)
    if len(found.undefined) == len(found.signs):
        reading = f"At no point does {measure} have a value: the fits failed, or it does not apply to them."
        return [Solution(problem.where, "unclear", reading)]
    if not signs:
        rival = "between the methods" if question.value is None else f"from {question.value:g}"
        reading = sentences(f"At no point is {measure} known to differ {rival}.", _no_value(found.undefined, question))
    elif found.doubtful:
        clear = f"{len(found.signs) - len(found.doubtful)} of the {len(found.signs)} points of the scan"
        reading = f"No root was found: {_state(signs.pop(), problem, question)} at {clear}. {_doubts(found, question)}"
    else:
        reading = f"No root: {_state(signs.pop(), problem, question)} at all {len(found.signs)} points of the scan."
    marks = {x: mark for x, mark in found.marks.items() if x not in found.undefined}
    mark = next(iter(marks.values()), "")
    if marks and len(marks) < len(found.signs):
        reading += f" The result at {_listed(marks)} cannot be trusted."
    return [Solution(problem.where, "unclear" if found.doubtful else "none", reading, mark=mark)]


def _solution(root: Root, found: Found, problem: Problem, question: Question) -> Solution:
    count, state = len(found.roots), _state(1 if root.rises else -1, problem, question)
    reading = sentences(
        f"Above it, {state}." if count == 1 else f"One of {count} roots. Just above it, {state}.",
        "" if root.is_precise else f"The interval is wider than asked, at {root.reps:,} replications.",
        _doubts(found, question),
    )
    return Solution(
        problem.where,
        "several" if count > 1 else "found",
        reading,
        root.value,
        root.low,
        root.high,
        root.reps,
        root.mark,
    )


def _doubts(found: Found, question: Question) -> str:
    """About the points of the scan that have no clear side, and that no root explains."""
    unclear = [x for x in found.doubtful if x not in found.undefined]
    close = (
        "the methods cannot be told apart" if question.value is None else f"it cannot be told from {question.value:g}"
    )
    root = "another root" if found.roots else "a root"
    beyond = ", or beyond the interval" if {question.low, question.high} & set(unclear) else ""
    return sentences(
        f"At {_listed(unclear)} {close}, so {root} may lie there{beyond}." if unclear else "",
        _no_value([x for x in found.doubtful if x in found.undefined], question),
    )


def _no_value(points: list[float], question: Question) -> str:
    return f"At {_listed(points)} {'a method' if question.value is None else 'it'} has no value." if points else ""


def _listed(points: Iterable[float]) -> str:
    *others, last = (f"{x:.10g}" for x in points)
    return f"{', '.join(others)} and {last}" if others else last


def _label(measure: str) -> str:
    summary = summary_in(measure)
    record = summary_record(measure, summary) if summary else measure_named(measure)
    return f"“{record.label}”"


def _state(sign: int, problem: Problem, question: Question) -> str:
    """What it means that the function has this sign."""
    if question.value is not None:
        return f"{_label(question.measure)} is {'above' if sign > 0 else 'below'} {question.value:g}"
    if better := measure_named(question.measure).better:
        return f"“{problem.labels[sign * better < 0]}” is the better"
    return f"“{problem.labels[sign < 0]}” has the higher {_label(question.measure)}"
