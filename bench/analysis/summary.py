"""From a plan and the store to the numbers that are reported."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from shrinklab.bench.measures import in_order
from shrinklab.bench.planning.plan import Cell, Plan, Setting, describe, matches, shown
from shrinklab.bench.replication.replication import curve_reps
from shrinklab.bench.store.records import SUCCEEDED, Records
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.labels import BETTER
from shrinklab.reports.model.results import Curve, Failure, Published, SweepResults

from .statistics import Estimate, decompose, estimates, margin, mean_of


@dataclass(frozen=True)
class Incident:
    """How many replications failed or warned, and the first of them."""

    count: int
    rep: int
    message: str


@dataclass
class CellSummary:
    setting: Setting
    cell: Cell
    reps: int
    estimates: dict[str, Estimate]
    failed: Incident | None
    warned: Incident | None
    selection: list[Estimate]
    curve: dict[str, Any] | None = None
    curve_reps: int = 0
    tied: set[str] = field(default_factory=set)

    @property
    def n_failed(self) -> int:
        return self.failed.count if self.failed else 0

    @property
    def numbers(self) -> dict[str, float]:
        """The cell's row of summary.csv, from `reps` on."""
        measures = {
            name + end: value for name, e in self.estimates.items() for end, value in (("", e.mean), ("_se", e.se))
        }
        return {"reps": self.reps, "n_failed": self.n_failed, **measures}


def summarise(setting: Setting, store: Store) -> list[CellSummary]:
    """A setting's cells, on exactly its first `reps` replications."""
    summaries, contested = [], []
    curves = {
        key: _curve(store.read(key).first(curve_reps(setting))) for key in {c.curve for c in setting.cells} if key
    }
    for cell in setting.cells:
        records = store.read(cell.key).first(setting.reps)
        good = records.has_status(SUCCEEDED)
        picks = records["selected"][good].T if "selected" in records else ()
        selection = [mean_of(column[~np.isnan(column)].astype(float), setting.test_train_ratio) for column in picks]
        incidents = _incident(records, ~good), _incident(records, good & (records["message"] != ""))
        summary = CellSummary(
            setting, cell, len(records), estimates(records, setting.test_train_ratio), *incidents, selection
        )
        if cell.curve:
            summary.curve, summary.curve_reps = curves[cell.curve]
        summaries.append(summary)
        contested.append(
            {name: records[name] for name in ("rep", *BETTER) if name in records and len(setting.cells) > 1}
        )
    for measure, sign in BETTER.items():
        _mark_ties(summaries, contested, measure, sign)
    return summaries


def _incident(records: Records, rows: Any) -> Incident | None:
    first = int(rows.argmax()) if rows.any() else None
    return None if first is None else Incident(int(rows.sum()), int(records["rep"][first]), records["message"][first])


def _curve(records: Records) -> tuple[dict[str, Any] | None, int]:
    records = records.succeeded
    if len(records) < 2:
        return None, 0
    grid, rows = records["grid"][0], []
    for errors in records["errors"].reshape(len(records), len(grid), -1).transpose(1, 0, 2):
        errors = errors.astype(float)
        found = (*decompose(errors), mean_of(np.einsum("ij,ij->i", errors, errors)))
        rows.append([number for estimate in found for number in estimate[:2]])
    names = [name + end for name in ("bias2", "variance", "risk") for end in ("", "_se")]
    return {"value": grid.copy(), **dict(zip(names, np.transpose(rows), strict=True))}, len(records)


def _mark_ties(summaries: Sequence[CellSummary], columns: Sequence[dict[str, Any]], measure: str, sign: int) -> None:
    """Mark the best, and each method whose paired difference from it has a 95% interval that includes zero."""
    rivals = [(s, own) for s, own in zip(summaries, columns, strict=True) if measure in s.estimates and measure in own]
    if len(rivals) < 2 or summaries[0].setting.reps < 2:
        return
    _, best = max(rivals, key=lambda rival: sign * rival[0].estimates[measure].mean)
    for summary, own in rivals:
        _, mine, theirs = np.intersect1d(own["rep"], best["rep"], assume_unique=True, return_indices=True)
        with np.errstate(invalid="ignore"):
            gaps = sign * (best[measure][theirs] - own[measure][mine])
        gap = mean_of(gaps[~np.isnan(gaps)], summary.setting.test_train_ratio)
        if own is best or (
            np.isfinite(gap.mean) and not gap.mean > margin(gap) + 1e-12 * abs(summary.estimates[measure].mean)
        ):
            summary.tied.add(measure)


def column_value(value: Any) -> Any:
    """A key's value as a table's cell."""
    return value if isinstance(value, int | float | str) else shown(value)


def sweep_results(plan: Plan, plan_id: str, summaries: Sequence[CellSummary], command: str = "run") -> SweepResults:
    named = ("design", "estimator", "criterion", *plan.swept)
    keys = [summary.setting.keys(summary.cell) for summary in summaries]
    measures = in_order(name for summary in summaries for name in summary.estimates)
    about = pd.DataFrame(
        {name: _column([column_value(own[name]) if name in own else None for own in keys]) for name in named}
    )
    numbered = ["reps", "n_failed", *(name + end for name in measures for end in ("", "_se"))]
    table = pd.concat([about, pd.DataFrame([summary.numbers for summary in summaries], columns=numbered)], axis=1)
    tied = {name: [name in summary.tied for summary in summaries] for name in measures if name in BETTER}
    parts = ((s.setting.design, s.cell.estimator, s.cell.criterion) for s in summaries)
    rows = list(enumerate(summaries))
    curves = {
        (s.cell.curve, s.setting.design.name, s.setting.label, s.cell.label): (row, s)
        for row, s in rows[::-1]
        if s.curve
    }
    selection = [
        (row, feature, *estimate[:2])
        for row, s in rows
        for feature, estimate in zip(s.setting.features, s.selection, strict=False)
    ]
    return SweepResults(
        name=plan.name,
        plan_id=plan_id,
        command=shlex.join(["shrinklab", command, *plan.arguments]),
        summary=table,
        swept=plan.swept,
        measures=measures,
        asked=tuple(summary.setting.reps for summary in summaries),
        tied=pd.DataFrame(tied, index=table.index, dtype=bool),
        labels={
            f"{group}={part.name}": part.label
            for three in parts
            for group, part in zip(named, three, strict=False)
            if part
        },
        title=plan.title,
        description=plan.description,
        notes=(*plan.notes, *_notes(plan, summaries)),
        curves=tuple(
            Curve(row, s.cell.axis, s.curve_reps, pd.DataFrame(s.curve))
            for row, s in sorted(curves.values(), key=lambda pair: pair[0])
        ),
        failures=tuple(
            Failure(row, s.failed.count, s.failed.message, replay_command(plan.name, s.cell, s.failed.rep))
            for row, s in rows
            if s.failed
        ),
        published=tuple(
            Published(row, reference.measure, reference.value, reference.se, reference.source)
            for reference in plan.published
            for row, own in enumerate(keys)
            if matches(own, reference.where) and reference.measure in measures
        ),
        selection=pd.DataFrame(selection, columns=["row", "feature", "frequency", "frequency_se"])
        if selection
        else None,
        versions=plan.versions,
    )


def _column(values: list[Any]) -> Any:
    """Whole numbers stay whole beside missing values."""
    kinds = {type(value) for value in values}
    return pd.Series(values, dtype=object if type(None) in kinds and kinds & {int, bool} else None)


def replay_command(name: str, cell: Cell, rep: int) -> str:
    return shlex.join(["shrinklab", "replay", name, "--cell", cell.key[:10], "--rep", str(rep)])


def _partly_linear(summary: CellSummary) -> bool:
    return "size" in summary.estimates and summary.estimates["size"].count < summary.reps - summary.n_failed


def _notes(plan: Plan, summaries: Sequence[CellSummary]) -> list[str]:
    notes = []
    if any(summary.setting.test_train_ratio for summary in summaries):
        notes.append(
            "The splits share their rows, so SEs carry Nadeau and Bengio's correction, and do not fall to zero."
        )
    if any((e := summary.estimates.get("no_mle")) and e.mean > 0 for summary in summaries):
        notes.append(
            "Where the MLE does not exist, predictions come from the fit at λ = 1e-4, and coefficient measures cover "
            "only the replications in which it does."
        )
    for summary in [summary for summary in summaries if _partly_linear(summary)][:5]:
        cell, size = describe(summary.setting.keys(summary.cell), plan.swept), summary.estimates["size"]
        notes.append(f"Only {size.count} fits of {cell} were linear; its selection measures cover those alone.")
    warned = [summary for summary in summaries if summary.warned]
    for summary in warned[:5]:
        assert summary.warned
        cell = describe(summary.setting.keys(summary.cell), plan.swept)
        notes.append(f"{summary.warned.count} fits of {cell} gave a warning. The first: {summary.warned.message}")
    return notes + [f"Fits of {len(warned) - 5} more cells gave warnings."] * (len(warned) > 5)
