"""The tables of a sweep."""

import math
from collections.abc import Sequence
from dataclasses import replace

from shrinklab.reports.model.document import Cell, Estimate, Table
from shrinklab.reports.model.layout import DEFAULT_LAYOUT, check_layout
from shrinklab.reports.model.results import Layout, SweepResults, is_setting
from shrinklab.reports.model.rounding import justified_digits
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import MARKED, PARTIAL, counted, marked_note, sentences

_MOST_COLUMNS = 12

_Place = tuple[int, ...]
"""A line or column of a pivoted table: the rank of its value of each field along that side."""


def sweep_table(results: SweepResults, layout: Layout = DEFAULT_LAYOUT) -> Table:
    """The main mean (SE) table. A field that tells cells apart and that the layout leaves out is added to it."""
    check_layout(layout, results.swept, results.measures)
    summary = Summary(results)
    return measure_table(summary, summary.rows, layout, "summary", results.title or results.name)


def measure_table(summary: Summary, rows: Rows, layout: Layout, name: str, title: str) -> Table:
    """Mean (SE) of these rows, pivoted as the layout asks."""
    measures = layout.measures or summary.main_measures(rows)
    down, across = _place_fields(summary, rows, layout, len(measures))
    levels = {field: summary.levels(field, rows) for field in summary.text}
    ranks = {field: {text: rank for rank, text in enumerate(texts)} for field, texts in levels.items()}
    estimates = [summary.estimates(measure, rows, layout.digits) for measure in measures]

    def places(row: int, fields: Sequence[str]) -> list[_Place]:
        """Where each measure of a cell falls along one side of the table."""
        found = [-1 if field == "measure" else ranks[field][summary.text[field][row]] for field in fields]
        return [tuple(index if rank < 0 else rank for rank in found) for index in range(len(measures) or 1)]

    # Each line and column remembers one cell and measure that falls in it, to be named after.
    lines: dict[_Place, tuple[int, int]] = {}
    columns: dict[_Place, tuple[int, int]] = {}
    grid: dict[tuple[_Place, _Place], Estimate] = {}
    for row in rows:
        for index, (line, column) in enumerate(zip(places(row, down), places(row, across), strict=True)):
            lines.setdefault(line, (row, index))
            if measures and row in estimates[index]:
                columns.setdefault(column, (row, index))
                if grid.setdefault((line, column), estimates[index][row]) is not estimates[index][row]:
                    raise ValueError(f"Two cells of the summary are both {summary.full_name(row)}.")

    def label(field: str, row: int, index: int, named: bool) -> str:
        if field == "measure":
            return summary.label(measures[index]) if measures else ""
        return summary.name(row, [field]) if named else summary.text[field][row]

    order = sorted(columns)
    headings = [[text for field in across if (text := label(field, *columns[column], named=True))] for column in order]
    names = [*summary.key_columns(down), *(texts[-1] if texts else "Estimate (SE)" for texts in headings)]
    spans = [""] * len(down) + [", ".join(texts[:-1]) for texts in headings]
    body: list[list[Cell]] = []
    for line in sorted(lines):
        keys = [label(field, *lines[line], named=False) or None for field in down]
        body.append([*keys, *(grid.get((line, column)) for column in order)])
    if across == ["measure"] and any(summary.partial[row] for row in rows):
        names.append(f"Fits {PARTIAL}")
        spans.append("")
        for line, cells in zip(sorted(lines), body, strict=True):
            row, _ = lines[line]
            cells.append(f"{summary.fits[row]} of {summary.results.asked[row]}" if summary.partial[row] else None)
    constant = [field for field in levels if field not in down + across and len(levels[field]) == 1]
    subject = "" if "measure" in down + across or not measures else f"{summary.label(measures[0])}."
    return Table(
        name,
        title,
        columns=tuple(names),
        rows=tuple(map(tuple, body)),
        keys=len(down),
        grouped=_grouped_keys(down, body),
        spans=tuple(spans) if any(spans) else (),
        caption=sentences(
            subject, _constants_note(summary, rows, constant), _replications_note(summary, rows, measures)
        ),
    )


def _place_fields(summary: Summary, rows: Rows, layout: Layout, measures: int) -> tuple[list[str], list[str]]:
    """The fields down the side and across the top."""
    down, across = list(layout.rows), list(layout.columns)
    if not down and across in ([], ["measure"]):
        return _key_fields(summary, rows), ["measure"]
    spare: list[str] = []
    for family in (summary.settings, summary.methods):
        for field in family:
            if not summary.determines([other for other in down + across + spare if other in family], field, rows):
                spare.append(field)
    measure_spare = "measure" not in down + across
    if not across and len(summary.group_by(rows, spare)) * (measures if measure_spare else 1) <= _MOST_COLUMNS:
        across += spare
    else:
        down += spare
    if measure_spare and (measures > 1 or not across):
        across.append("measure")
    return down, across


def _key_fields(summary: Summary, rows: Rows) -> list[str]:
    """The fields that name these cells in a table: the setting, then the method."""
    return [field for field in summary.settings + summary.name_fields if any(summary.text[field][row] for row in rows)]


def _grouped_keys(fields: Sequence[str], body: Sequence[Sequence[Cell]]) -> int:
    """How many leading fields to show as headings: those of the setting, if they head more than a row each."""
    count = next((index for index, field in enumerate(fields) if not is_setting(field)), len(fields) - 1)
    while count > 0 and len({tuple(line[:count]) for line in body}) == len(body) > 1:
        count -= 1
    return max(count, 0)


def _constants_note(summary: Summary, rows: Rows, fields: Sequence[str]) -> str:
    names = {field: name for field in fields if rows and (name := summary.name(rows[0], [field]))}
    shared = ", ".join(f"{name} criterion" if field == "criterion" else name for field, name in names.items())
    return f"Throughout: {shared}." if shared else ""


def _replications_note(summary: Summary, rows: Rows, measures: Sequence[str]) -> str:
    asked = sorted({summary.results.asked[row] for row in rows}) or [0]
    fewest = f"{asked[0]:,} to " if len(asked) > 1 else ""
    what = "Mean" if all(summary.measure(measure).is_mean for measure in measures) else "Estimate"
    theory = " Theory is from a formula, and has no SE." * any(summary.measure(name).predicts for name in measures)
    return f"{what} (Monte Carlo SE) over {fewest}{counted(asked[-1], 'replication')}.{theory}"


def cell_table(
    summary: Summary, name: str, title: str, columns: Sequence[str], lines: Sequence[tuple[int, Sequence[Cell]]]
) -> Table:
    """A table whose every line is about one cell: its keys, then the given values."""
    fields = _key_fields(summary, [row for row, _ in lines])
    settings = summary.group_by(summary.rows, summary.settings)
    ranks = {row: rank for rank, row in enumerate(row for setting in settings for row in setting)}
    lines = sorted(lines, key=lambda line: ranks[line[0]])
    body = tuple((*summary.key_cells(row, fields), *values) for row, values in lines)
    headings = (*summary.key_columns(fields), *columns)
    return Table(name, title, headings, body, keys=len(fields), grouped=_grouped_keys(fields, body))


def winners_table(summary: Summary, rows: Rows, measure: str, digits: int | None, name: str) -> Table:
    """The best method of each setting that has several, and those that cannot be told from it."""
    estimates = summary.estimates(measure, rows, digits)
    settings = [field for field in _key_fields(summary, rows) if is_setting(field)]
    methods = summary.label_fields(rows, summary.name_fields)
    body: list[tuple[Cell, ...]] = []
    reasons: list[str] = []
    for setting in summary.group_by(summary.rows_with(measure, rows), settings):
        tied = [row for row in setting if estimates[row].tied]
        tied.sort(key=lambda row: -summary.measure(measure).better * estimates[row].value)
        doubtful = [row for row in setting if row not in tied and (row, measure) in summary.results.unbeaten]
        if tied or doubtful:
            names = [summary.marked_name(row, methods, [measure]) for row in tied + doubtful]
            best, value = (names.pop(0), replace(estimates[tied[0]], tied=False)) if tied else (None, None)
            body.append((*summary.key_cells(setting[0], settings), best, value, "; ".join(names) or None))
            reasons += [estimates[row].mark for row in doubtful]
    label = summary.label(measure)
    columns = (*summary.key_columns(settings), "Best method", label, "Cannot be told from it")
    title = f"{label}: the {'highest' if summary.measure(measure).better > 0 else 'lowest'} in each setting"
    return Table(name, title, columns, tuple(body), keys=len(settings), caption=marked_note(reasons))


def published_table(summary: Summary, digits: int | None) -> Table:
    """Each published value beside ours, with their difference."""
    lines = []
    for entry in summary.results.published:
        mean, se = (side.get(entry.measure, {entry.row: math.nan})[entry.row] for side in (summary.mean, summary.se))
        places = justified_digits([mean], [se])[0] if digits is None and not math.isnan(mean) else digits
        ours = Estimate(
            mean, se, places, partial=summary.partial[entry.row], mark=summary.mark(entry.row, [entry.measure])
        )
        theirs = Estimate(entry.value, entry.se, places)
        gap = replace(ours, value=mean - entry.value, se=math.hypot(se, entry.se or 0))
        lines.append((entry.row, (summary.label(entry.measure), ours, theirs, gap, entry.source)))
    columns = ("Measure", "Ours", "Published", "Difference", "Source")
    table = cell_table(summary, "published", "Ours beside the published values", columns, lines)
    return replace(table, caption="Estimate (SE). The SE of a difference includes the published SE where there is one.")


def failures_table(summary: Summary) -> Table:
    lines = [(failure.row, (failure.what, failure.message, failure.replay)) for failure in summary.results.failures]
    return cell_table(summary, "failures", "Every cell with a failure", ("Failed", "First message", "Replay"), lines)


def marks_table(summary: Summary) -> Table:
    """Each cell's numbers that cannot be trusted, by reason."""
    found: dict[tuple[int, str], list[str]] = {}
    for (row, measure), reason in summary.results.marks.items():
        found.setdefault((row, reason), []).append(summary.label(measure))
    lines = [(row, (reason, ", ".join(labels))) for (row, reason), labels in found.items()]
    return cell_table(summary, "marks", f"Numbers marked {MARKED}", ("Why", "Measures"), lines)
