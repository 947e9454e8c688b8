"""Paired differences, or ratios, between each cell and its reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import pandas as pd

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.measures import in_order, measure_named
from shrinklab.bench.planning.plan import Plan, shown
from shrinklab.bench.store.plans import Stored
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.measure import main_measures
from shrinklab.reports.model.results import GROUPS, SweepResults, is_setting

from .cell_results import CellResults, read_cell
from .estimates import with_marks
from .pairs import Pairs
from .ratios import median_ratio, ratio_of_cells, share_won
from .references import reference_from, references
from .results import sweep_results
from .statistics import Estimate, as_columns
from .summary import CellSummary, summarise_plan

Reader = Callable[[int], CellResults]
"""From a row of the summary to that cell's results."""


@dataclass(frozen=True)
class Comparison:
    """Each method against its reference, on one measure."""

    results: SweepResults
    measure: str
    differences: pd.DataFrame
    """`row` and `reference_row` of the summary, `pairs`, `difference` or `ratio`, `se`, `low` and `high` at 95%,
    `reading` and `marks`; then `won` and, beside a ratio, `median_ratio`, each with its `_se` and `_marks`."""

    def tidy(self) -> pd.DataFrame:
        """With each cell's keys in place of its row number."""
        summary, tied, rows = self.results.summary, self.results.tied, self.differences["row"].to_numpy()
        names = [self._name(*pair) for pair in zip(rows, self.differences["reference_row"], strict=True)]
        table = summary.loc[rows, [*GROUPS, *self.results.swept]].reset_index(drop=True)
        table = table.assign(
            reference=names, measure=self.measure, **self.differences.drop(columns=["row", "reference_row"])
        )
        return table.assign(tied_with_best=tied[self.measure].to_numpy()[rows]) if self.measure in tied else table

    def _name(self, row: int, reference: int) -> str:
        """The reference's method, and whatever of its setting differs from the row's."""
        own, other = (self.results.summary.loc[one].dropna().to_dict() for one in (row, reference))
        fields = [key for key in ("design", *self.results.swept) if is_setting(key) and key in other]
        words = [f"{key}={shown(other[key])}" for key in fields if own.get(key) != other[key]]
        return " ".join([f"{other['estimator']}/{other['criterion']}".removesuffix("/none"), *words])


def comparisons(
    store: Store, stored: Stored[Plan], reference: str | None, measures: Sequence[str], ratio: bool = False
) -> list[Comparison]:
    """By default against each setting's best, on the first main measure of each task."""
    plan = replace(stored.plan, layout=replace(stored.plan.layout, measures=tuple(measures)))
    summaries = summarise_plan(plan, store)
    results = sweep_results(plan, stored.id, summaries)
    if not measures:
        mains = {
            main_measures(map(measure_named, in_order(names))) for names in {tuple(s.estimates) for s in summaries}
        }
        leading = (next((name for name in main if measure_named(name).better), None) for main in mains)
        measures = in_order(filter(None, leading))
    if not measures:
        raise InputError(f"'{plan.name}' has no results to compare yet.")
    for measure in measures:
        if measure_named(measure).predicts:
            raise InputError(f"{measure} comes from a formula, and has no replications to pair. Name a simulated one.")
        if measure not in results.measures:
            raise unknown("measure", measure, results.measures)
    wanted = None if reference is None else reference_from(reference, plan)
    found, read = [], reader(store, summaries)
    for measure in measures:
        rows = [row for row, summary in enumerate(summaries) if measure in summary.estimates]
        if not (pairs := references(plan, summaries, rows, measure, wanted)):
            raise InputError(f"Nothing to compare: no cell with {measure} has a reference other than itself.")
        found.append(Comparison(results, measure, differences(read, pairs, measure, ratio)))
    return found


def reader(store: Store, summaries: Sequence[CellSummary]) -> Reader:
    """It keeps the last few cells that it read."""
    return lru_cache(maxsize=64)(lambda row: read_cell(store, summaries[row].setting, summaries[row].cell))


def paired_difference(first: CellResults, second: CellResults, measure: str) -> Estimate:
    """The first less the second, with the marks of both."""
    return with_marks(Pairs.of(first, second, measure).difference(), [(first, measure), (second, measure)])


def differences(read: Reader, pairs: Mapping[int, int], measure: str, ratio: bool = False) -> pd.DataFrame:
    """Those of a `Comparison`, for each row and its reference."""
    found = []
    for row, chosen in pairs.items():
        sides = read(row), read(chosen)
        gap = paired_difference(*sides, measure)
        effect, low, high = (
            ratio_of_cells(*sides, measure) if ratio else (gap, gap.mean - gap.margin, gap.mean + gap.margin)
        )
        numbers = {"pairs": gap.count, "ratio" if ratio else "difference": effect.mean, "se": effect.se}
        numbers |= {"low": low, "high": high}
        even = 1 if ratio else 0
        reading = _reading(effect, low - even, high - even, measure_named(measure).better)
        others = {"won": share_won(*sides, measure)} | (
            {"median_ratio": median_ratio(*sides, measure)} if ratio else {}
        )
        doubts = {f"{name}_marks": one.mark for name, one in others.items()}
        about = {"reading": reading, "marks": effect.mark}
        found.append({"row": row, "reference_row": chosen, **numbers, **about, **as_columns(others), **doubts})
    return pd.DataFrame(found)


def _reading(gap: Estimate, low: float, high: float, better: int) -> str:
    low, high = gap.trusted_part(low, high)
    if not (low > 0 or high < 0):
        return "equal" if low == high else "unclear"
    if not better:
        return "higher" if low > 0 else "lower"
    return "better" if (low > 0) == (better > 0) else "worse"
