"""A sweep's summaries as the tables that its report is made from."""

import shlex
from collections.abc import Iterator, Sequence

import pandas as pd

from shrinklab.bench.measures import MEASURES, in_order, measure_named
from shrinklab.bench.planning.plan import Plan, column_value, describe, matches
from shrinklab.reports.model.results import Curve, Failure, Published, SweepResults

from .statistics import as_columns
from .summary import CellSummary

_NOTES_OF_A_KIND = 5


def sweep_results(plan: Plan, plan_id: str, summaries: Sequence[CellSummary], command: str = "run") -> SweepResults:
    keys = [summary.keys for summary in summaries]
    measures = in_order(name for summary in summaries for name in summary.estimates)
    about = {name: _column([column_value(row[name]) if name in row else None for row in keys]) for name in plan.fields}
    numbered = ["reps", "n_failed", *(name + end for name in measures for end in ("", "_se"))]
    numbers = pd.DataFrame([summary.numbers for summary in summaries], columns=numbered)
    tied = {name: [name in summary.tied for summary in summaries] for name in measures if measure_named(name).better}
    selection = [
        {"row": row, "feature": feature, **as_columns({"frequency": estimate})}
        for row, summary in enumerate(summaries)
        for feature, estimate in zip(summary.setting.features, summary.selection, strict=False)
    ]
    return SweepResults(
        name=plan.name,
        plan_id=plan_id,
        command=shlex.join(["shrinklab", command, *plan.arguments]),
        summary=pd.concat([pd.DataFrame(about), numbers], axis=1),
        swept=plan.swept,
        measures=measures,
        asked=tuple(summary.setting.reps for summary in summaries),
        tied=pd.DataFrame(tied, index=numbers.index, dtype=bool),
        catalogue=MEASURES,
        labels={f"{group}={part.name}": part.label for s, c in plan.cells() for group, part in s.parts(c).items()},
        title=plan.title,
        description=plan.description,
        notes=(*plan.notes, *_notes(plan, summaries)),
        curves=tuple(_curves(summaries)),
        failures=tuple(_failures(plan, summaries)),
        published=tuple(
            Published(row, reference.measure, reference.value, reference.se, reference.source)
            for reference in plan.published
            for row, cell in enumerate(keys)
            if matches(cell, reference.where) and reference.measure in measures
        ),
        selection=pd.DataFrame(selection) if selection else None,
        versions=plan.versions,
    )


def _column(values: list[object]) -> pd.Series:
    """Whole numbers stay whole beside missing values."""
    kinds = {type(value) for value in values}
    return pd.Series(values, dtype=object if type(None) in kinds and kinds & {int, bool} else None)


def _curves(summaries: Sequence[CellSummary]) -> Iterator[Curve]:
    """The criteria of one estimator share a curve, which goes with the first of their rows."""
    seen = set()
    for row, summary in enumerate(summaries):
        cell, curve = summary.cell, summary.curve
        if curve and (name := (cell.curve, summary.setting.design.name, summary.setting.label, cell.label)) not in seen:
            seen.add(name)
            points = [
                {"value": value, **as_columns(point)} for value, point in zip(curve.grid, curve.points, strict=True)
            ]
            yield Curve(row, cell.axis, curve.reps, pd.DataFrame(points))


def _failures(plan: Plan, summaries: Sequence[CellSummary]) -> Iterator[Failure]:
    for row, summary in enumerate(summaries):
        if failed := summary.failed:
            replay = ["shrinklab", "replay", plan.name, "--cell", summary.cell.key[:10], "--rep", str(failed.rep)]
            yield Failure(row, failed.count, failed.message, shlex.join(replay))


def _notes(plan: Plan, summaries: Sequence[CellSummary]) -> Iterator[str]:
    if any(summary.setting.test_train_ratio for summary in summaries):
        yield "The splits share their rows, so SEs carry Nadeau and Bengio's correction, and do not fall to zero."
    if any((share := summary.estimates.get("no_mle")) and share.mean > 0 for summary in summaries):
        yield (
            "Where the MLE does not exist, predictions come from the fit at λ = 1e-4, and coefficient measures cover "
            "only the replications in which it does."
        )
    partly_linear = [s for s in summaries if "size" in s.estimates and s.estimates["size"].count < s.reps - s.n_failed]
    for summary in partly_linear[:_NOTES_OF_A_KIND]:
        count, cell = summary.estimates["size"].count, describe(summary.keys, plan.swept)
        yield f"Only {count} fits of {cell} were linear; its selection measures cover those alone."
    warned = [(summary.warned, summary) for summary in summaries if summary.warned]
    for incident, summary in warned[:_NOTES_OF_A_KIND]:
        cell = describe(summary.keys, plan.swept)
        yield f"{incident.count} fits of {cell} gave a warning. The first: {incident.message}"
    if len(warned) > _NOTES_OF_A_KIND:
        yield f"Fits of {len(warned) - _NOTES_OF_A_KIND} more cells gave warnings."
