"""What a sweep's report needs beyond its summary, and costs too much to make for every table: tests, and theory."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from shrinklab.bench.analysis.comparison import differences, reader
from shrinklab.bench.analysis.references import references
from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.analysis.theory_lines import theory_between
from shrinklab.bench.analysis.trends import extremes, trends
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.focus import focuses
from shrinklab.reports.model.results import PairedTests, SweepResults
from shrinklab.reports.model.summary import Summary

_MOST_GAPS = 1000
"""Between neighbouring cells. A larger grid has theory at its cells alone."""


def with_tests(results: SweepResults, plan: Plan, summaries: Sequence[CellSummary], store: Store) -> SweepResults:
    """With the paired tests of each task's leading measure."""
    summary, read, tests = Summary(results), reader(store, summaries), {}
    for task, focus in focuses(summary, plan.layout.measures).items():
        measure, means = focus.measure, summary.mean[focus.measure]
        rows = summary.rows_with(measure, focus.rows)
        pairs = references(plan, summaries, rows, measure, None)
        tests[task] = PairedTests(
            differences(read, pairs, measure) if pairs else None,
            trends(read, summary.lines(rows, focus.keys[0]), measure, means) if focus.keys else (),
            extremes(read, rows, measure, means),
        )
    return replace(results, tests=tests)


def with_theory_lines(results: SweepResults, plan: Plan) -> SweepResults:
    """With theory between the neighbours along each numeric key."""
    cells = list(plan.cells())
    if not any(cell.theory for _, cell in cells):
        return results
    summary = Summary(results)
    rows = [row for row in summary.rows if cells[row][1].theory]
    gaps = {
        pair: key for key in summary.free_keys(rows) for line in summary.lines(rows, key) for pair in pairwise(line)
    }
    if len(gaps) > _MOST_GAPS:
        return results
    found = {(a, b): theory_between(cells[a], cells[b], key, results.measures) for (a, b), key in gaps.items()}
    return replace(results, theory_between={pair: points for pair, points in found.items() if points is not None})
