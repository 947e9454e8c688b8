"""From the store to each cell's summary: its estimates, its failures, its curve, and where it may be the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from shrinklab.bench.measures import MEASURES, in_order, measure_named
from shrinklab.bench.planning.plan import Cell, Keys, Plan, Setting
from shrinklab.bench.store.records import SUCCEEDED
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.measure import ROUNDING

from .cell_results import CellResults, Incident, read_cell
from .coefficients import CoefficientSummary, summarise_coefficients
from .curves import CurveSummary, summarise_curve
from .estimates import estimates, mark_of
from .marks import FAILED_FITS, NO_MLE
from .stars import may_be_best
from .statistics import Estimate, Terms, as_columns

_RANKED = [name for name, measure in MEASURES.items() if measure.better]
_SELECTIVE = (FAILED_FITS, NO_MLE)
"""A method with such a mark may look good on its own draws only because it failed on the others."""


@dataclass(frozen=True)
class CellSummary:
    setting: Setting
    cell: Cell
    reps: int
    """Those that are stored, failed ones included."""
    estimates: dict[str, Estimate]
    failed: Incident | None
    failed_measures: Mapping[str, Incident]
    warned: Incident | None
    selection: list[Estimate]
    """How often each of a table's features is selected."""
    curve: CurveSummary | None
    unbeaten: frozenset[str] = frozenset()
    """The measures on which no other method of its setting is shown to be better."""
    coefficients: Sequence[CoefficientSummary] = ()

    @property
    def tied(self) -> set[str]:
        """Those on which it has a star."""
        return {name for name in self.unbeaten if not self.estimates[name].mark}

    @property
    def keys(self) -> Keys:
        return self.setting.keys(self.cell)

    @property
    def n_failed(self) -> int:
        return self.failed.count if self.failed else 0

    @property
    def theory(self) -> dict[str, float]:
        """The values from a formula, by column, once there are results to set them beside."""
        return self.cell.theory.columns if self.cell.theory and self.estimates else {}

    @property
    def numbers(self) -> dict[str, float]:
        """The cell's row of summary.csv, from `reps` to the last measure."""
        return {"reps": self.reps, "n_failed": self.n_failed, **as_columns(self.estimates), **self.theory}

    @property
    def marks(self) -> dict[str, str]:
        """The measures that cannot be trusted, and why."""
        return {name: mark for name in in_order(self.estimates) if (mark := self.estimates[name].mark)}


def summarise_plan(plan: Plan, store: Store) -> list[CellSummary]:
    return [summary for setting in plan.settings for summary in summarise(setting, store, plan.asked)]


def summarise(setting: Setting, store: Store, asked: Sequence[str] = ()) -> list[CellSummary]:
    """A setting's cells, on exactly its first `reps` replications. `asked` may name summaries, such as medians."""
    curves: dict[str, CurveSummary] = {}
    summaries: list[CellSummary] = []
    ranked: dict[str, dict[int, Terms]] = {name: {} for name in (*_RANKED, *asked) if measure_named(name).better}
    for row, cell in enumerate(setting.cells):
        results = read_cell(store, setting, cell)
        if cell.curve and cell.curve not in curves:
            curves[cell.curve] = summarise_curve(store, results)
        summaries.append(_summary(results, curves.get(cell.curve or ""), asked))
        for name in filter(results.has, ranked):
            ranked[name][row] = _for_ranking(results, name)
    unbeaten: list[set[str]] = [set() for _ in summaries]
    for name, terms in ranked.items():
        if len(terms) > 1:
            harmless = [place for place, row in enumerate(terms) if summaries[row].estimates[name].mark in _SELECTIVE]
            for row in compress(terms, may_be_best(list(terms.values()), measure_named(name).better, harmless)):
                unbeaten[row].add(name)
    return [replace(summary, unbeaten=frozenset(names)) for summary, names in zip(summaries, unbeaten, strict=True)]


def _for_ranking(results: CellResults, name: str) -> Terms:
    """An exact fit to noiseless data has no loss, whatever the arithmetic left."""
    terms = results.terms(name)
    if results.setting.design.keys.get("sigma") != 0:
        return terms
    return replace(terms, values=np.where(np.abs(terms.values) < ROUNDING, 0.0, terms.values))


def _summary(results: CellResults, curve: CurveSummary | None, asked: Sequence[str]) -> CellSummary:
    records = results.records
    good = records.has_status(SUCCEEDED)
    return CellSummary(
        results.setting,
        results.cell,
        reps=len(records),
        estimates=estimates(results, asked),
        failed=Incident.among(records, ~good),
        failed_measures=results.failed_measures,
        warned=Incident.among(records, good & (records["message"] != "")),
        selection=_selection(results),
        curve=curve,
        coefficients=summarise_coefficients(results),
    )


def _selection(results: CellResults) -> list[Estimate]:
    if "selected" not in results.succeeded:
        return []
    records = results.succeeded.take(~np.isnan(results.succeeded["selected"][:, 0]))
    mark = mark_of(results, "size")
    terms = (Terms(records["rep"], picks.astype(float), is_discrete=True) for picks in records["selected"].T)
    return [one.estimate().marked(mark) for one in terms]


def best_of(measure: str, summaries: Sequence[CellSummary], rows: Sequence[int]) -> int:
    """The row with the best mean, which is the lowest unless higher is better. One that often failed comes last."""
    sign = measure_named(measure).better or -1
    found = {row: summaries[row].estimates[measure] for row in rows}
    return max(rows, key=lambda row: (found[row].mark not in _SELECTIVE, sign * found[row].mean))
