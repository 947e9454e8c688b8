"""The table and figures of a Monte Carlo claim. What the claim leaves open is chosen from its tests."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from shrinklab.reports.figures.by_method import methods_figure
from shrinklab.reports.figures.common import thinned
from shrinklab.reports.figures.curves import curves_figure, tradeoff_figure
from shrinklab.reports.figures.trends import trend_figure
from shrinklab.reports.model.document import Figure, Line, Table
from shrinklab.reports.model.results import Layout, is_setting
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import listed, lowered
from shrinklab.reports.tables.summary import measure_table

from .crossover import contrast_figure
from .results import Simulation

_MOST_COLUMNS = 6


def _tested_measures(simulation: Simulation) -> list[str]:
    effects = [finding.effect for finding in simulation.findings]
    return list(dict.fromkeys(name for effect in effects for name in (effect.measure, effect.other_measure) if name))


def simulation_table(name: str, summary: Summary, simulation: Simulation) -> Table | None:
    """Parts of the layout that these results lack, as after an override, are left out."""
    present, chosen = summary.measures_in(summary.rows), simulation.layout
    measures = tuple(name for name in chosen.measures if name in present)
    measures = measures or tuple(name for name in _tested_measures(simulation) if name in present)
    if not measures:
        return None
    named = [field for field in dict.fromkeys(chosen.rows + chosen.columns) if field in (*summary.text, "measure")]
    rows = tuple(field for field in named if field in chosen.rows)
    columns = tuple(field for field in named if field not in rows)
    if not named:
        fields = summary.identifying_fields()
        settings = tuple(field for field in fields if field in summary.settings)
        methods = tuple(field for field in fields if field not in settings)
        fits_across = 1 < len(summary.group_by(summary.rows, methods)) <= _MOST_COLUMNS // len(measures)
        rows, columns = (settings, methods) if settings and fits_across else (settings + methods, ())
    if not columns and "measure" not in rows:
        columns = ("measure",)
    title = f"Results: {lowered(summary.label(measures[0]))}" if len(measures) == 1 else "Results"
    table = measure_table(summary, summary.rows, Layout(rows, columns, measures), f"{name}-results", title)
    repeats = table.keys > 1 and len(list(groupby(row[0] for row in table.rows))) <= len(table.rows) / 2
    caption = table.caption.removeprefix(f"{summary.label(measures[0])}. ")
    return replace(table, grouped=max(table.grouped, int(repeats)), caption=caption)


def simulation_figures(name: str, summary: Summary, simulation: Simulation) -> list[Figure]:
    """The claim's figures, the most telling first, with `name` before each file's stem."""
    figures = (figure for figure in _figures(summary, simulation) if figure)
    return [replace(thinned(figure), name=f"{name}-{figure.name}") for figure in figures]


def _figures(summary: Summary, simulation: Simulation) -> Iterator[Figure | None]:
    """Where the methods are compared in pairs, a plot whose lines would have only two points is left to that figure."""
    counts = {key: len(summary.levels(key, summary.rows)) for key in summary.numeric_keys()}
    keys = sorted((key for key in counts if counts[key] > 2), key=lambda key: -counts[key])
    plotted = [key for _, key in simulation.plots if key in keys]
    contrast = contrast_figure(summary, simulation.contrast, plotted + keys)
    plots = [(measure, key) for measure, key in simulation.plots if key in (keys if contrast else counts)]
    if not simulation.plots:
        plots = [(_tested_measures(simulation)[0], key) for key in keys[:1]]
    if simulation.losses or not simulation.plots:
        yield contrast
    for key in dict.fromkeys(key for _, key in plots):
        measures = [measure for measure, along in plots if along == key]
        if {"bias2", "variance"} <= set(measures):
            yield tradeoff_figure(summary, key)
            measures = [measure for measure in measures if measure not in ("bias2", "variance", "risk")]
        rows = [row for row in summary.rows if not is_setting(key) or summary.raw[key][row] is not None]
        yield from (_lines_only(trend_figure(summary, rows, measure, key)) for measure in measures)
    yield curves_figure(summary)
    if simulation.plots and not simulation.losses:
        yield contrast
    if not plots and not contrast:
        yield from (methods_figure(summary, summary.rows, measure) for measure in _tested_measures(simulation))


def _lines_only(figure: Figure | None) -> Figure | None:
    """Without the panels that hold single points. The claim's table has those."""
    panels = figure.panels if figure else ()
    kept = tuple(panel for panel in panels if any(isinstance(one, Line) and one.x[1:] for one in panel.series))
    return replace(figure, panels=kept) if figure and kept else figure


def missing_note(summary: Summary, simulation: Simulation) -> str:
    """Names what the claim asks to show and its results lack: a misspelling, or a key that an override has fixed."""
    layout, present = simulation.layout, summary.measures_in(summary.rows)
    asked = [*layout.measures, *(measure for measure, _ in simulation.plots)]
    lacking = [name for name in asked if name not in present]
    lacking += [field for field in layout.rows + layout.columns if field not in (*summary.text, "measure")]
    lacking += [f"a range of {key}" for _, key in simulation.plots if key not in summary.numeric_keys()]
    note = f"The claim asks to show {listed(list(dict.fromkeys(lacking)))}, which these results lack."
    return note if lacking and present else ""
