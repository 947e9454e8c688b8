"""The figures of a sweep's main measures."""

from collections.abc import Sequence
from dataclasses import replace

from shrinklab.reports.model.document import Figure
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import sentences

from .by_method import methods_figure
from .trends import trend_figure

_SHOWN_AS_PAIR = ("bias2", "variance")


def measure_figures(summary: Summary, rows: Rows, chosen: Sequence[str]) -> list[Figure]:
    """The chosen, or else main, measures against each numeric key; or by method, if there is no such key."""
    published = [entry.measure for entry in summary.results.published]
    requested = [*chosen, *published]
    measures = list(dict.fromkeys([*(chosen or summary.main_measures(rows)), *published]))
    if summary.numeric_keys():  # theory is then a line over its measure
        measures = [name for name in measures if summary.measure(name).predicts not in measures]
    found: list[Figure] = []
    for key in summary.free_keys(rows):
        drawn = [name for name in measures if name in requested or _varies_with_key(summary, rows, name, key)]
        trends = {measure: trend_figure(summary, rows, measure, key) for measure in drawn}
        title = f"{key_label(key)}: its effect on each measure"
        found += _merge_single_panels(summary, trends, f"measures-by-{key}", title)
    if found:
        return found
    measures = [measure for measure in measures if measure not in _SHOWN_AS_PAIR or measure in requested]
    measures = [measure for measure in measures if _varies_by_method(summary, rows, measure)]
    figures = {measure: methods_figure(summary, rows, measure) for measure in measures}
    return _merge_single_panels(summary, figures, "measures-by-method", "Each measure, side by side")


def _varies_with_key(summary: Summary, rows: Rows, measure: str, key: str) -> bool:
    """False if every panel would hold one level line, as for the Bayes error against n."""
    moving = [key, *summary.linked_fields(rows, key)]
    fixed = [field for field in summary.settings if field not in moving]
    return _varies_within(summary, measure, summary.group_by(summary.rows_with(measure, rows), fixed))


def _varies_by_method(summary: Summary, rows: Rows, measure: str) -> bool:
    """False for what describes the design and not the method, such as the Bayes error."""
    groups = summary.group_by(summary.rows_with(measure, rows), summary.settings)
    return all(len(group) == 1 for group in groups) or _varies_within(summary, measure, groups)


def _varies_within(summary: Summary, measure: str, groups: Sequence[Rows]) -> bool:
    return any(len({summary.mean[measure][row] for row in group}) > 1 for group in groups)


def _merge_single_panels(summary: Summary, by_measure: dict[str, Figure | None], name: str, title: str) -> list[Figure]:
    """The figures, as one if each has a single panel about the same setting."""
    figures = {measure: figure for measure, figure in by_measure.items() if figure}
    subjects = {panel.title for figure in figures.values() for panel in figure.panels}
    if len(figures) < 2 or len(subjects) > 1:
        return list(figures.values())
    panels = tuple(replace(figure.panels[0], title=summary.label(measure)) for measure, figure in figures.items())
    caption = max((figure.caption for figure in figures.values()), key=len)
    return [Figure(name, title, panels, sentences(f"{subjects.pop()}.", caption))]
