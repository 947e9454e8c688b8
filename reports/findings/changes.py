"""How the leading measure changes over the grid, and how near it is to theory."""

from collections.abc import Iterator, Mapping, Sequence

from shrinklab.reports.figures.theory import is_step
from shrinklab.reports.model.cell_keys import moving_with
from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.labels import key_symbol
from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.results import PairedTests, Trend
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import MARKED, counted, listed, lowered

from .names import method_names, noun, value
from .zeros import rounded_zeros

_MOST_NAMED = 4
_CHANGES = {-1: "falls", 1: "rises"}
_UNCLEAR = "shows no clear change"


def trend_sentences(summary: Summary, focus: Focus, trends: Sequence[Trend]) -> Iterator[str]:
    """A turn between the ends, if there is one; then the change from end to end."""
    if not trends:
        return
    key, measure, what = focus.keys[0], focus.measure, noun(summary, focus.measure)
    lines, mean = _Lines(summary, focus, trends), summary.mean[measure]
    zeros = rounded_zeros(summary, measure)
    at_zero = {one for one in trends if zeros.issuperset(one.rows)}

    turns = {one: one.turn for one in trends if one.turn is not None and one not in at_zero}
    peaks = {one for one, turn in turns.items() if mean[turn] > mean[one.rows[0]]}
    if len(turns) == 1 and lines.are_methods:
        [(one, turn)] = turns.items()
        where = f"at {lowered(summary.name(turn, [key]))} is {value(summary, measure, turn)}"
        side = "higher" if peaks else "lower"
        yield f"For {lines.names[one.rows[0]]}, {what} {where}, which is {side} than at either end of the range."
    elif turns:
        shapes = {one: "peaks" if one in peaks else "dips" for one in turns}
        yield f"Inside the range of {lowered(key_symbol(key))}, {what} {lines.told(shapes)}."

    span = _span(summary, key, trends)
    if len(trends) == 1 and trends[0].change and not at_zero:
        [one] = trends
        first, last = (value(summary, measure, row) for row in (one.rows[0], one.rows[-1]))
        whose = "" if lines.have_every_method else f" for {lines.names[one.rows[0]]}"
        yield f"{span}, {what} {_CHANGES[one.change]} from {first} to {last}{whose}."
    else:
        changes = {one: "stays at zero" if one in at_zero else _change(summary, measure, one) for one in trends}
        yield f"{span}, {what} {lines.told(changes)}."


def _change(summary: Summary, measure: str, trend: Trend) -> str:
    """A mark on an end can keep the test from showing a change of any size."""
    if trend.change:
        return _CHANGES[trend.change]
    is_marked = any(summary.mark(row, [measure]) for row in (trend.rows[0], trend.rows[-1]))
    return f"cannot be judged{MARKED}" if is_marked else _UNCLEAR


def _span(summary: Summary, key: str, trends: Sequence[Trend]) -> str:
    """As in "From n = 20 to n = 80, with p changing too"."""
    ends = {tuple(lowered(summary.name(row, [key])) for row in (one.rows[0], one.rows[-1])) for one in trends}
    symbol = lowered(key_symbol(key))
    span = "From {} to {}".format(*min(ends)) if len(ends) == 1 else f"From the least {symbol} to the greatest"
    others = [lowered(key_symbol(other)) for other in moving_with(summary, [one.rows for one in trends], key)]
    return f"{span}, with {listed(others)} changing too" if others else span


class _Lines:
    """The lines along a key, by name if they are a few methods, and else by count."""

    def __init__(self, summary: Summary, focus: Focus, trends: Sequence[Trend]) -> None:
        firsts = [one.rows[0] for one in trends]
        self.count, self.names = len(trends), method_names(summary, firsts)
        self.are_methods = len(set(self.names.values())) == len(trends)
        self.kind = "methods" if self.are_methods else _kind(summary, focus.keys[0], firsts)
        drawn = {summary.key(row, summary.methods) for one in trends for row in one.rows}
        self.have_every_method = all(summary.key(row, summary.methods) in drawn for row in focus.rows)

    def told(self, verbs: Mapping[Trend, str]) -> str:
        """As in "falls for Ridge and Lasso, and rises for OLS"."""
        names: dict[str, list[str]] = {}
        for one in sorted(verbs, key=lambda one: (not one.change, one.change)):
            names.setdefault(verbs[one], []).append(self.names[one.rows[0]])
        can_be_named = self.are_methods and len(verbs) <= _MOST_NAMED
        if len(names) == 1 and len(verbs) == self.count and (self.have_every_method or not can_be_named):
            [verb] = names
            return verb + self._for_all(is_negative=verb == _UNCLEAR or MARKED in verb)
        if can_be_named:
            *parts, last = (f"{verb} for {listed(some)}" for verb, some in names.items())
            return f"{', '.join(parts)}, and {last}" if parts else last
        first, *others = (f"{verb} in {len(some):,}" for verb, some in names.items())
        return listed([f"{first} of the {self.count:,} {self.kind}", *others])

    def _for_all(self, is_negative: bool) -> str:
        if self.count == 1:
            return ""
        if self.count == 2:
            which = "either of the two" if is_negative else "both"
        else:
            which = f"{'any of the' if is_negative else 'all'} {self.count:,}"
        return f" for {which} {self.kind}{'' if self.have_every_method else ' that have this key'}"


def _kind(summary: Summary, key: str, rows: Rows) -> str:
    """What the lines that start at these rows are, in the plural."""
    differing = [field for field in summary.text if field != key and len(summary.levels(field, rows)) > 1]
    if len(differing) == 1 and "." in differing[0]:
        return f"values of {lowered(key_symbol(differing[0]))}"
    return (
        "combinations of method and setting" if set(differing) & set(summary.methods) else "settings of the other keys"
    )


def spread_sentence(summary: Summary, focus: Focus, tests: PairedTests) -> str:
    """For a sweep with no winners and no trend: its one number, or its extremes."""
    measure, what = focus.measure, noun(summary, focus.measure)
    rows = summary.rows_with(measure, focus.rows)
    if len(rows) == 1:
        return f"For {method_names(summary, rows)[rows[0]]}, {what} is {value(summary, measure, rows[0])}."
    mean, fields = summary.mean[measure], summary.identifying_fields()
    ends = min(rows, key=mean.__getitem__), max(rows, key=mean.__getitem__)
    if ends[0] == ends[1]:
        return f"In every cell, {what} is {value(summary, measure, rows[0])}."
    lowest, highest = (f"{value(summary, measure, row)} for {summary.name(row, fields)}" for row in ends)
    verdict = "and a paired test tells" if tests.extremes else "but a paired test cannot tell"
    return f"The estimated {what} runs from {lowest} to {highest}, {verdict} those two apart."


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
    zeros = rounded_zeros(summary, measure)
    near = [abs((0 if row in zeros else mean[row]) - theory[row]) <= 2 * se[row] for row in trusted]
    gaps = [abs(mean[row] / theory[row] - 1) for row in trusted if theory[row]]
    largest = f", and at most {max(gaps):.1%} from it" if len(gaps) == len(trusted) else ""
    yield f"The simulation is within 2 SE of theory in {_share(near, kind)}{largest}."


def _share(flags: Sequence[bool], kind: str) -> str:
    return f"{sum(flags):,} of {counted(len(flags), kind)}"
