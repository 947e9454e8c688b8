"""From what was asked of `plot` to a figure: the defaults, and the messages for what cannot be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shrinklab.bench.analysis.draws import interval_draws, measure_draws
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.measures import summary_in
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.figures.categories import other_fields
from shrinklab.reports.figures.grouped import box_figure, dots_figure
from shrinklab.reports.figures.maps import heat_figure, winner_figure
from shrinklab.reports.figures.trends import trend_figure
from shrinklab.reports.figures.zips import zip_figure
from shrinklab.reports.model.document import Figure
from shrinklab.reports.model.focus import leading_measure
from shrinklab.reports.model.results import is_setting
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import counted, sentences

_TAKES = {
    "line": ("x", "measure"),
    "map": ("x", "y", "measure"),
    "winner": ("x", "y", "measure"),
    "box": ("x", "measure"),
    "zip": ("coefficient",),
}
_NAMED_IN_A_NOTE = 3


@dataclass(frozen=True)
class Request:
    """None leaves the choice to us."""

    kind: str | None
    x: str | None
    y: str | None
    measure: str | None
    coefficient: int | None

    @property
    def chosen_kind(self) -> str:
        return self.kind or ("map" if self.y else "line" if self.coefficient is None else "zip")


def chosen_figure(request: Request, summary: Summary, plan: Plan, store: Store) -> Figure:
    kind = _kind(request)
    if not summary.results.measures:
        raise InputError(f"'{plan.name}' has no results to draw yet.")
    if kind == "zip":
        return _zip(request.coefficient, summary, plan, store)
    preferred = [name for name in plan.layout.measures if _suits(kind, name, summary)]
    rows, measure = list(summary.rows), _measure(request.measure, summary, preferred)
    x, y = _axes(kind, request, summary)
    shown = summary.rows_with(measure, rows)
    if kind == "box":
        if not (draws := measure_draws(plan, store, measure)):
            instead = one.measure if (one := summary_in(measure)) else _measure(None, summary)
            raise InputError(f"{measure} has no value for each replication to draw in a box. Try --measure {instead}.")
        figure, shown = box_figure(summary, draws, measure, x), list(draws)
    elif kind == "winner":
        _check_contest(summary, measure)
        figure = winner_figure(summary, rows, measure, x, y)
    elif kind == "map":
        figure = heat_figure(summary, rows, measure, x, y)
    else:
        is_numeric = len(x) == 1 and x[0] in summary.numeric_keys()
        trend = trend_figure(summary, rows, measure, x[0]) if is_numeric else None
        figure = trend or dots_figure(summary, rows, measure, x)
    return _noting_absent(figure, summary, shown, "value")


def _kind(request: Request) -> str:
    kind = request.chosen_kind
    if kind not in _TAKES:
        raise unknown("kind", kind, _TAKES)
    for name in ("x", "y", "measure", "coefficient"):
        if getattr(request, name) is not None and name not in _TAKES[kind]:
            kinds = ", ".join(other for other, names in _TAKES.items() if name in names)
            raise InputError(f"--kind {kind} takes no --{name}. The kinds that do: {kinds}.")
    return kind


def _suits(kind: str, measure: str, summary: Summary) -> bool:
    """A box needs a value for each replication, and a winner map a better direction."""
    if kind == "box":
        return summary.measure(measure).is_mean and not measure.endswith(("bias2", "variance"))
    return kind != "winner" or measure in summary.tied


def _measure(given: str | None, summary: Summary, preferred: Sequence[str] = ()) -> str:
    measures = summary.results.measures
    if given is None:
        return leading_measure(summary, summary.rows, preferred) or measures[0]
    if given not in measures or not summary.rows_with(given, summary.rows):
        error = unknown("measure", given, summary.measures_in(summary.rows))
        raise error if "Choices" in str(error) else InputError(f"{error} Choices: {', '.join(measures)}.")
    return given


def _axes(kind: str, request: Request, summary: Summary) -> tuple[list[str], list[str]]:
    """The fields along each axis: one key, or those that name a method or a setting, or none."""
    rows, numeric = summary.rows, summary.numeric_keys()
    counts = {field: len(set(texts) - {""}) for field, texts in summary.text.items()}
    keys = [key for key, count in counts.items() if count > 1 and (is_setting(key) or kind != "winner")]
    given = [key for key in (request.x, request.y) if key is not None]
    for key in (key for key in given if key not in keys):
        if counts.get(key, 0) > 1:
            cause = f"{key} tells methods apart, and a winner map's axes are keys of the design."
        elif key in counts:
            cause = f"{key} has only one value here, so it cannot be an axis."
        else:
            cause = str(unknown("swept key", key, keys)).partition(" Choices:")[0]
        raise InputError(f"{cause} Choices: {', '.join(keys) or 'none, since no such key is swept'}.")
    if len(given) == 2 and (given[0] == given[1] or given[1] in summary.linked_fields(rows, given[0])):
        raise InputError(f"--x {given[0]} and --y {given[1]} change together. Choose two of: {', '.join(keys)}.")

    def default(other: Sequence[str]) -> list[str]:
        taken = {*other, *(field for key in other for field in summary.linked_fields(rows, key))}
        free = [key for key in keys if key not in taken and (key in numeric or kind == "winner")]
        return sorted(free, key=lambda key: (key not in numeric, -counts[key]))[:1]

    x = [request.x] if request.x else default(given)
    y = [request.y] if request.y else default(x) if "y" in _TAKES[kind] else []
    settings, methods = other_fields(summary, rows, [*x, *y])
    if kind == "winner":
        return x or settings, y
    if kind == "map":
        return x or (settings if not y or not is_setting(y[0]) else methods), y or methods
    return x or (methods if len(summary.group_by(rows, methods)) > 1 else settings), []


def _check_contest(summary: Summary, measure: str) -> None:
    if measure not in summary.tied:
        raise InputError(f"{measure} has no better direction, so nothing wins. Choices: {', '.join(summary.tied)}.")
    if all(len(group) < 2 for group in summary.group_by(summary.rows, summary.settings)):
        raise InputError("A winner map needs two methods or more in a setting. For one, use --kind map.")


def _zip(coefficient: int | None, summary: Summary, plan: Plan, store: Store) -> Figure:
    if not (every := summary.results.coefficients):
        raise InputError(
            f"A zip plot needs each fit's intervals, which '{plan.name}' did not store. "
            "Run it again with measure=coefficients."
        )
    covered = {place: one for ones in every.values() for place, one in enumerate(ones) if "coverage" in one.numbers}
    if not covered:
        raise InputError(
            "No method here gives intervals for coefficients whose truth is known. Among those that do are ols, "
            "true_support and logistic_mle."
        )
    if coefficient is None:
        true = (place for place, one in covered.items() if "truth" in one.numbers and one.numbers["truth"].value)
        coefficient = min(true, default=min(covered))
    if coefficient not in covered:
        raise InputError(
            f"--coefficient {coefficient} has no intervals. Those that do lie from {min(covered)} to {max(covered)}."
        )
    intervals = interval_draws(plan, store, coefficient)
    return _noting_absent(zip_figure(summary, intervals, coefficient), summary, list(intervals), "intervals")


def _noting_absent(figure: Figure, summary: Summary, shown: Rows, what: str) -> Figure:
    """The figure, with a footnote on the cells that have nothing to draw. A method that never has is named once."""
    absent, names = set(summary.rows) - set(shown), []
    for method in summary.group_by(summary.rows, summary.name_fields):
        if absent.issuperset(method):
            names.append(summary.name(method[0], summary.name_fields))
        else:
            names += [summary.full_name(row) for row in method if row in absent]
    if not names:
        return figure
    more = [counted(len(names) - _NAMED_IN_A_NOTE, "other")] if len(names) > _NAMED_IN_A_NOTE else []
    note = f"No {what} for {'; '.join(names[:_NAMED_IN_A_NOTE] + more)}."
    return replace(figure, caption=sentences(figure.caption, note), footnote=sentences(figure.footnote, note))
