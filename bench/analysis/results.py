"""A sweep's summaries as the tables that its report is made from."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

from shrinklab.bench.measures import MEASURES, in_order, is_offered, measure_named, summary_in, summary_record
from shrinklab.bench.planning.plan import Plan, column_value, describe, matches, shown
from shrinklab.reports.model.measure import Measure
from shrinklab.reports.model.results import Curve, Failure, Published, Solved, SweepResults

from .cell_results import Incident
from .coefficients import is_asked_for
from .curves import CurveSummary
from .marks import marks_text
from .protocol import protocol_of
from .statistics import as_columns
from .summary import CellSummary
from .theory import theory_notes

_NOTES_OF_A_KIND = 5
_SIZES_IN_A_NOTE = 24


def sweep_results(plan: Plan, plan_id: str, summaries: Sequence[CellSummary], command: str = "run") -> SweepResults:
    keys = [summary.keys for summary in summaries]
    measures = in_order(name for summary in summaries for name in (*summary.estimates, *summary.theory))
    about = {name: _column([column_value(row[name]) if name in row else None for row in keys]) for name in plan.columns}
    ends = {name: ("",) if measure_named(name).predicts else ("", "_se") for name in measures}
    numbered = ["reps", "n_failed", *(name + end for name in measures for end in ends[name])]
    numbers = pd.DataFrame([summary.numbers for summary in summaries], columns=numbered)
    marks = [marks_text(summary.marks) for summary in summaries]
    tied = {name: [name in summary.tied for summary in summaries] for name in measures if measure_named(name).better}
    selection = [
        {"row": row, "feature": feature, **as_columns({"frequency": estimate}), "marks": estimate.mark}
        for row, summary in enumerate(summaries)
        for feature, estimate in zip(summary.setting.features, summary.selection, strict=False)
    ]
    return SweepResults(
        name=plan.name,
        plan_id=plan_id,
        command=plan.call or shlex.join(["shrinklab", "solve" if plan.question else command, *plan.arguments]),
        summary=pd.concat([pd.DataFrame(about), numbers, pd.DataFrame({"marks": marks})], axis=1),
        swept=plan.swept,
        measures=measures,
        asked=tuple(summary.setting.reps for summary in summaries),
        tied=pd.DataFrame(tied, index=numbers.index, dtype=bool),
        catalogue=MEASURES | _summary_records(measures, plan),
        unbeaten=frozenset((row, name) for row, summary in enumerate(summaries) for name in summary.unbeaten),
        marks={(row, name): mark for row, summary in enumerate(summaries) for name, mark in summary.marks.items()},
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
        solved=Solved(asked.key, asked.measure, asked.value, plan.solutions) if (asked := plan.question) else None,
        coefficients={
            row: [one.reported() for one in summary.coefficients]
            for row, summary in enumerate(summaries)
            if is_asked_for(summary.setting)
        },
        protocol=protocol_of(plan, measures),
    )


def _summary_records(measures: Sequence[str], plan: Plan) -> dict[str, Measure]:
    asked = {name: summary_in(name) for name in plan.asked}
    return {name: summary_record(name, one) for name, one in asked.items() if one and one.measure in measures}


def _column(values: list[object]) -> pd.Series:
    """Whole numbers stay whole beside missing values."""
    kinds = {type(value) for value in values}
    return pd.Series(values, dtype=object if type(None) in kinds and kinds & {int, bool} else None)


def _with_curves(summaries: Sequence[CellSummary]) -> Iterator[tuple[int, CurveSummary]]:
    """The criteria of one estimator share a curve, which goes with the first of their rows."""
    seen = set()
    for row, summary in enumerate(summaries):
        cell, curve = summary.cell, summary.curve
        if curve and (name := (cell.curve, summary.setting.design.name, summary.setting.label, cell.label)) not in seen:
            seen.add(name)
            yield row, curve


def _curves(summaries: Sequence[CellSummary]) -> Iterator[Curve]:
    for row, curve in _with_curves(summaries):
        points = [{"value": value, **as_columns(point)} for value, point in zip(curve.grid, curve.points, strict=True)]
        if points:
            yield Curve(row, summaries[row].cell.axis, curve.reps, pd.DataFrame(points), tuple(curve.marks))


def _failures(plan: Plan, summaries: Sequence[CellSummary]) -> Iterator[Failure]:
    def failure(row: int, incident: Incident, tried: int, measure: str = "") -> Failure:
        key, rep = summaries[row].cell.key[:10], incident.rep
        command = shlex.join(["shrinklab", "replay", plan.name, "--cell", key, "--rep", str(rep)])
        replay = f"replay({plan.name!r}, cell={key!r}, rep={rep})" if plan.call else command
        return Failure(row, incident.count, tried, incident.message, replay, measure)

    for row, summary in enumerate(summaries):
        if summary.failed:
            yield failure(row, summary.failed, summary.reps)
        for measure, incident in summary.failed_measures.items():
            yield failure(row, incident, summary.reps - summary.n_failed, measure)


def _partly_defined(summaries: Sequence[CellSummary]) -> Iterator[tuple[CellSummary, str]]:
    """Users' measures that gave None on some fits."""
    for summary in (summary for summary in summaries if not summary.failed_measures):
        for name, estimate in summary.estimates.items():
            if not is_offered(name, MEASURES) and estimate.count < summary.reps - summary.n_failed:
                yield summary, name


def _sizes_from_epv(plan: Plan) -> Iterator[str]:
    """Each n, with those of the keys behind it that differ."""
    settings = [setting for setting in plan.settings if "design.n" in setting.derived]
    behind = [{key: shown(one.design.keys[key]) for key in ("epv", "prevalence")} for one in settings]
    behind = [keys | {"p": str(one.shape[1])} for keys, one in zip(behind, settings, strict=True)]
    differing = [key for key in ("epv", "prevalence", "p") if len({keys[key] for keys in behind}) > 1]
    sizes = {}
    for keys, setting in zip(behind, settings, strict=True):
        sizes[", ".join(f"{key}={keys[key]}" for key in differing)] = setting.shape[0]
    texts = [f"{n} ({where})" if where else str(n) for where, n in sizes.items()]
    if texts:
        more = "; and others, which summary.csv gives" if len(texts) > _SIZES_IN_A_NOTE else ""
        yield f"design.epv gives n = {'; '.join(texts[:_SIZES_IN_A_NOTE])}{more}."


def _notes(plan: Plan, summaries: Sequence[CellSummary]) -> Iterator[str]:
    yield from _sizes_from_epv(plan)
    yield from theory_notes(plan)
    if any(summary.setting.test_train_ratio for summary in summaries):
        yield (
            "The splits share their rows, so the SEs of test scores carry Nadeau and Bengio's correction, and do not "
            "fall to zero. Model sizes, penalties and selection frequencies describe this table alone."
        )
    if any((share := summary.estimates.get("no_mle")) and share.mean > 0 for summary in summaries):
        yield (
            "Where the MLE does not exist, predictions come from the fit at λ = 1e-4, and coefficient measures cover "
            "only the replications in which it does."
        )
    partly_linear = [s for s in summaries if "size" in s.estimates and s.estimates["size"].count < s.reps - s.n_failed]
    for summary in partly_linear[:_NOTES_OF_A_KIND]:
        count, cell = summary.estimates["size"].count, describe(summary.keys, plan.swept)
        yield f"Only {count} fits of {cell} were linear; its selection measures cover those alone."
    for summary, name in islice(_partly_defined(summaries), _NOTES_OF_A_KIND):
        count, cell = summary.estimates[name].count, describe(summary.keys, plan.swept)
        yield f"{name} applies to only {count} fits of {cell}."
    lossy = [(summaries[row], curve, curve.failed) for row, curve in _with_curves(summaries) if curve.failed]
    for summary, curve, failed in lossy[:_NOTES_OF_A_KIND]:
        cell, lost = describe(summary.keys, plan.swept), f"{failed.count} of {failed.count + curve.reps}"
        yield f"{lost} fits for the curve of {cell} failed. The first: {failed.message}"
    if len(lossy) > _NOTES_OF_A_KIND:
        yield f"Fits failed for {len(lossy) - _NOTES_OF_A_KIND} more curves."
    warned = [(summary.warned, summary) for summary in summaries if summary.warned]
    for incident, summary in warned[:_NOTES_OF_A_KIND]:
        cell = describe(summary.keys, plan.swept)
        yield f"{incident.count} fits of {cell} gave a warning. The first: {incident.message}"
    if len(warned) > _NOTES_OF_A_KIND:
        yield f"Fits of {len(warned) - _NOTES_OF_A_KIND} more cells gave warnings."
