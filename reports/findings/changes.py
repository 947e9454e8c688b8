"""How the leading measure changes over the grid, and how near it is to theory."""

from collections.abc import Iterator, Sequence

from shrinklab.reports.figures.theory import is_step
from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.labels import key_symbol
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.results import PairedTests, Trend
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import counted, listed

from .names import method_names, noun, value

_CHANGES = {-1: "falls", 1: "rises", 0: "shows no clear change"}


def trend_sentences(summary: Summary, focus: Focus, trends: Sequence[Trend]) -> Iterator[str]:
    """A turn between the ends, if there is one; then the change from end to end."""
    if not trends:
        return
    key, measure, what = focus.keys[0], focus.measure, noun(summary, focus.measure)
    ends = {tuple(summary.name(row, [key]) for row in (one.rows[0], one.rows[-1])) for one in trends}
    span = "From {} to {}".format(*min(ends)) if len(ends) == 1 else f"From the least {key_symbol(key)} to the greatest"
    names = method_names(summary, [one.rows[0] for one in trends])
    are_methods = len(set(names.values())) == len(trends)
    kind = "methods" if are_methods else _kind(summary, key, [one.rows[0] for one in trends])
    whole = f"{len(trends):,} {kind}"

    turning = [(one, one.turn) for one in trends if one.turn is not None]
    if len(turning) == 1 and are_methods:
        [(one, turn)] = turning
        side = "higher" if summary.mean[measure][turn] > summary.mean[measure][one.rows[0]] else "lower"
        where = f"{side} at {summary.name(turn, [key])} than at either end of the range"
        yield f"For {names[one.rows[0]]}, {what} is {where}, at {value(summary, measure, turn)}."
    elif turning:
        yield f"In {len(turning):,} of the {whole}, {what} peaks or dips inside the range of {key_symbol(key)}."

    by_change = {change: [one for one in trends if one.change == change] for change in _CHANGES}
    by_change = {change: some for change, some in by_change.items() if some}
    if len(trends) == 1 and trends[0].change:
        first, last = (value(summary, measure, row) for row in (trends[0].rows[0], trends[0].rows[-1]))
        yield f"{span}, {what} {_CHANGES[trends[0].change]} from {first} to {last}."
    elif len(by_change) == 1:
        each = {1: "", 2: f" for both {kind}"}.get(len(trends), f" for all {whole}")
        yield f"{span}, {what} {_CHANGES[min(by_change)]}{each}."
    elif are_methods and len(trends) <= 4:
        parts = [f"{_CHANGES[to]} for {listed([names[one.rows[0]] for one in some])}" for to, some in by_change.items()]
        yield f"{span}, {what} {', and '.join(parts)}."
    else:
        parts = [f"{_CHANGES[change]} in {len(some):,}" for change, some in by_change.items()]
        yield f"{span}, {what} {listed([f'{parts[0]} of the {whole}', *parts[1:]])}."


def _kind(summary: Summary, key: str, rows: Rows) -> str:
    """What the lines that start at these rows are, in the plural."""
    differing = [field for field in summary.text if field != key and len(summary.levels(field, rows)) > 1]
    if len(differing) == 1 and "." in differing[0]:
        return f"values of {key_symbol(differing[0])}"
    return (
        "combinations of method and setting" if set(differing) & set(summary.methods) else "settings of the other keys"
    )


def spread_sentence(summary: Summary, focus: Focus, tests: PairedTests) -> str:
    """For a sweep with no winners and no trend: its one number, or its extremes."""
    measure, what = focus.measure, noun(summary, focus.measure)
    rows = summary.rows_with(measure, focus.rows)
    if len(rows) == 1:
        return f"For {method_names(summary, rows)[rows[0]]}, {what} is {value(summary, measure, rows[0])}."
    if not tests.extremes:
        return f"The paired tests show no difference in {what} among the {counted(len(rows), 'cell')}."
    fields = summary.identifying_fields()
    lowest, highest = (f"{value(summary, measure, row)} for {summary.name(row, fields)}" for row in tests.extremes)
    return f"{summary.label(measure)} runs from {lowest} to {highest}, and a paired test tells those two apart."


def theory_sentences(summary: Summary, focus: Focus) -> Iterator[str]:
    """Of the cells whose numbers can be trusted."""
    measure, name = focus.measure, theory_name(focus.measure)
    rows = summary.rows_with(name, summary.rows_with(measure, focus.rows))
    trusted = [row for row in rows if not summary.mark(row, [measure])]
    if not trusted:
        return
    mean, se, theory = summary.mean[measure], summary.se[measure], summary.mean[name]
    kind = "cell" if len(trusted) == len(rows) else "unmarked cell"
    if is_step(summary, rows, measure):
        sides = [(mean[row] - 0.5) * (theory[row] - 0.5) > 0 for row in trusted if theory[row] != 0.5]
        if sides:
            yield f"Theory is a step from 0 to 1, and the simulation is on its side of ½ in {_share(sides, kind)}."
        return
    near = [abs(mean[row] - theory[row]) <= 2 * se[row] for row in trusted]
    gaps = [abs(mean[row] / theory[row] - 1) for row in trusted if theory[row]]
    largest = f", and at most {max(gaps):.1%} from it" if len(gaps) == len(trusted) else ""
    yield f"The simulation is within 2 SE of theory in {_share(near, kind)}{largest}."


def _share(flags: Sequence[bool], kind: str) -> str:
    return f"{sum(flags):,} of {counted(len(flags), kind)}"
