"""From the store to each cell's summary: its estimates, its failures, its curve, and where it may be the best."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.bench.measures import MEASURES, measure_named
from shrinklab.bench.planning.plan import Cell, Keys, Plan, Setting
from shrinklab.bench.replication.replication import curve_reps
from shrinklab.bench.store.records import SUCCEEDED, Records
from shrinklab.bench.store.store import Store

from .pairs import Pairs
from .statistics import Estimate, as_columns, decompose, estimates, margin, mean_of

_RANKED = [name for name, measure in MEASURES.items() if measure.better]


@dataclass(frozen=True)
class Incident:
    """How many replications failed or warned, and the first of them."""

    count: int
    rep: int
    message: str


@dataclass(frozen=True)
class CurveSummary:
    """Bias², variance and risk at each value of a path's grid."""

    reps: int
    grid: list[float]
    points: list[dict[str, Estimate]]


@dataclass(frozen=True)
class CellSummary:
    setting: Setting
    cell: Cell
    reps: int
    """Those that are stored, failed ones included."""
    estimates: dict[str, Estimate]
    failed: Incident | None
    warned: Incident | None
    selection: list[Estimate]
    """How often each of a table's features is selected."""
    curve: CurveSummary | None
    tied: frozenset[str] = frozenset()
    """The measures on which it is the best of its setting, or cannot be told from the best."""

    @property
    def keys(self) -> Keys:
        return self.setting.keys(self.cell)

    @property
    def n_failed(self) -> int:
        return self.failed.count if self.failed else 0

    @property
    def numbers(self) -> dict[str, float]:
        """The cell's row of summary.csv, from `reps` on."""
        return {"reps": self.reps, "n_failed": self.n_failed, **as_columns(self.estimates)}


def summarise_plan(plan: Plan, store: Store) -> list[CellSummary]:
    return [summary for setting in plan.settings for summary in summarise(setting, store)]


def summarise(setting: Setting, store: Store) -> list[CellSummary]:
    """A setting's cells, on exactly its first `reps` replications."""
    summaries, ranked = [], []
    curves = {key: _curve(store.read(key, curve_reps(setting))) for key in {c.curve for c in setting.cells} if key}
    for cell in setting.cells:
        records = store.read(cell.key, setting.reps)
        good = records.has_status(SUCCEEDED)
        picks = records["selected"][good].T if "selected" in records else ()
        summaries.append(
            CellSummary(
                setting,
                cell,
                reps=len(records),
                estimates=estimates(records, setting.test_train_ratio),
                failed=_incident(records, ~good),
                warned=_incident(records, good & (records["message"] != "")),
                selection=[mean_of(one[~np.isnan(one)].astype(float), setting.test_train_ratio) for one in picks],
                curve=curves[cell.curve] if cell.curve else None,
            )
        )
        ranked.append(Records({name: records[name] for name in ("rep", *_RANKED) if name in records}))
    ties = {name: set(_tied_with_best(name, summaries, ranked)) for name in _RANKED}
    return [
        replace(summary, tied=frozenset(name for name in ties if row in ties[name]))
        for row, summary in enumerate(summaries)
    ]


def best_of(measure: str, summaries: Sequence[CellSummary], rows: Sequence[int]) -> int:
    """The one of these rows with the best mean, which is the lowest unless higher is better."""
    sign = measure_named(measure).better or -1
    return max(rows, key=lambda row: sign * summaries[row].estimates[measure].mean)


def _tied_with_best(measure: str, summaries: Sequence[CellSummary], records: Sequence[Records]) -> Iterator[int]:
    """The best, and each method whose paired difference from it has a 95% interval that includes zero."""
    rows = [row for row, summary in enumerate(summaries) if measure in summary.estimates]
    if len(rows) < 2 or (setting := summaries[0].setting).reps < 2:
        return
    best = best_of(measure, summaries, rows)
    for row in rows:
        gap = Pairs.of(setting, records[best], records[row], measure).difference()
        rounding = 1e-12 * abs(summaries[row].estimates[measure].mean)
        if row == best or (np.isfinite(gap.mean) and not MEASURES[measure].better * gap.mean > margin(gap) + rounding):
            yield row


def _incident(records: Records, rows: np.ndarray) -> Incident | None:
    first = int(rows.argmax()) if rows.any() else None
    return None if first is None else Incident(int(rows.sum()), int(records["rep"][first]), records["message"][first])


def _curve(records: Records) -> CurveSummary | None:
    records = records.succeeded
    if len(records) < 2:
        return None
    grid, points = records["grid"][0].tolist(), []
    for errors in records["errors"].reshape(len(records), len(grid), -1).transpose(1, 0, 2):
        errors = errors.astype(float)
        bias2, variance = decompose(errors)
        points.append({"bias2": bias2, "variance": variance, "risk": mean_of(np.einsum("ij,ij->i", errors, errors))})
    return CurveSummary(len(records), grid, points)
