"""The report of a sweep."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from shrinklab.reports.figures.budget import Budget, folded
from shrinklab.reports.figures.by_measure import measure_figures
from shrinklab.reports.figures.by_method import bias_variance_figure, selection_figure
from shrinklab.reports.figures.curves import curves_figure
from shrinklab.reports.figures.overview import overview_figure
from shrinklab.reports.findings.paragraphs import findings
from shrinklab.reports.methods.section import methods_section
from shrinklab.reports.methods.settings import settings_table
from shrinklab.reports.model.document import Block, Command, Details, Document, Figure, Paragraph, Section, Table
from shrinklab.reports.model.focus import focuses
from shrinklab.reports.model.layout import DEFAULT_LAYOUT
from shrinklab.reports.model.results import Layout, PairedTests, SweepResults
from shrinklab.reports.model.summary import Rows, Summary
from shrinklab.reports.model.text import PARTIAL, counted, listed
from shrinklab.reports.render.folder import write_document, write_text
from shrinklab.reports.render.latex import section_latex, table_latex
from shrinklab.reports.render.markdown import section_markdown, table_markdown
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.reports.solution import solution_blocks, solution_frame
from shrinklab.reports.tables.coefficients import coefficient_blocks, coefficients_frame
from shrinklab.reports.tables.comparison import comparison_table
from shrinklab.reports.tables.summary import (
    failures_table,
    marks_table,
    measure_table,
    published_table,
    sweep_table,
    winners_table,
)

_FAILURES_IN_FULL = 5
_MEASURES_IN_A_TABLE = 6
_MOST_PANELS_IN_A_PDF = 12
_MOST_PANELS_ABOVE_FINDINGS = 4
"""A phone stacks them, so more would put the findings several screens down."""
_MOST_UNFOLDED_ROWS = 12
_METHODS_FILES = Paragraph("To paste into a paper, this section is also in methods.md and methods.tex.", "note")


def write_sweep_report(results: SweepResults, folder: Path, layout: Layout = DEFAULT_LAYOUT) -> None:
    """Write summary.{csv,md,tex}, methods.{md,tex}, any selection.csv and coefficients.csv, and the document."""
    table = sweep_table(results, layout)
    write_text(folder / "summary.csv", frame_csv(results.summary))
    write_text(folder / "summary.md", table_markdown(table))
    write_text(folder / "summary.tex", table_latex(table))
    if results.selection is not None:
        fields = results.summary[[*Summary(results).raw, "reps", "n_failed"]]
        selection = results.selection[["row"]].join(fields, on="row").drop(columns="row")
        values = results.selection.drop(columns="row")
        write_text(folder / "selection.csv", frame_csv(selection.assign(**values)))
    if results.solved:
        write_text(folder / "solution.csv", frame_csv(solution_frame(results.solved)))
    if results.coefficients:
        write_text(folder / "coefficients.csv", frame_csv(coefficients_frame(results)))
    if results.protocol:
        methods = methods_section(Summary(results), layout)
        write_text(folder / "methods.md", section_markdown(methods))
        write_text(folder / "methods.tex", section_latex(methods))
    write_document(sweep_document(results, layout), folder)


def sweep_document(results: SweepResults, layout: Layout = DEFAULT_LAYOUT) -> Document:
    """The whole report, for a layout that `check_layout` accepts."""
    summary, budget = Summary(results), Budget()
    parts: dict[str, list[Block | None]] = {
        "Solution": [*solution_blocks(results)],
        "Overview": [],
        "Failures": [*failure_blocks(summary)],
        "Settings": [settings_table(results.protocol)] if results.protocol else [],
        "Results": [],
        "Paired differences": [],
        "Published values": [published_table(summary, layout.digits)] if results.published else [],
        "Figures": [],
        "Bias and variance": [*_meaning_of_risk(summary)],
        "Selection": [],
        "Coefficients": [*coefficient_blocks(summary, layout.digits)],
        "Other measures": [],
        "Marked numbers": [_folded_table(marks_table(summary), "Which numbers, and why")] if results.marks else [],
        "Methods": [_METHODS_FILES, *methods_section(summary, layout).blocks] if results.protocol else [],
        "Run it again": [Command(results.command)],
    }
    opening: dict[str, str] = {}  # the name of the figure that each task opens with, which is not repeated
    for task, focus in focuses(summary, layout.measures).items():
        tests = results.tests.get(task, PairedTests())
        blocks: list[Block] = [] if results.solved else [*findings(summary, focus, tests)]
        if figure := overview_figure(summary, focus):
            opening[task], figure = figure.name, budget.take(figure)
            figure = replace(figure, name="overview", has_pdf=len(figure.panels) <= _MOST_PANELS_IN_A_PDF)
            blocks = [figure, *blocks] if len(figure.panels) <= _MOST_PANELS_ABOVE_FINDINGS else [*blocks, figure]
        parts["Overview"] += _for_task(task, "overview", blocks)
        if tests.differences is not None:
            table = comparison_table(tests.differences, results, focus.measure, layout.digits)
            parts["Paired differences"] += _for_task(task, "paired", [replace(table, name="paired-differences")])
    for title, figure in (
        ("Bias and variance", bias_variance_figure(summary)),
        ("Bias and variance", curves_figure(summary)),
        ("Selection", selection_figure(summary)),
    ):
        if figure and figure.name not in opening.values():
            parts[title].append(folded(budget.take(figure)))
    for task, rows in summary.tasks().items():
        figures = [one for one in measure_figures(summary, rows, layout.measures) if one.name != opening.get(task)]
        parts["Results"] += _for_task(task, "results", _main_tables(summary, rows, layout))
        parts["Figures"] += _for_task(task, "figures", budget.take_whole(figures))
        parts["Other measures"] += _for_task(task, "other", _other_tables(summary, rows, layout))
    sections = [Section(title, title, tuple(filter(None, blocks))) for title, blocks in parts.items() if any(blocks)]
    ahead = sum(section.title in ("Solution", "Overview") for section in sections)
    notes = (Paragraph(note, "note") for note in results.notes)
    return Document(
        results.title or results.name,
        (*_introduction(summary), *sections[:ahead], *notes, *sections[ahead:]),
        subtitle=_subtitle(summary),
        footer=footer(results.plan_id, results.versions),
    )


def footer(plan_id: str, versions: Mapping[str, str]) -> str:
    """The last line of a report: what made it."""
    return " · ".join([f"Plan {plan_id}", *(f"{name} {version}" for name, version in versions.items())])


def _for_task(task: str, part: str, blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks under their task's name, if the sweep has several tasks."""
    if not task or not blocks:
        return blocks
    return [Section(f"{task}-{part}", task, tuple(_prefixed(task, block) for block in blocks))]


def _prefixed(task: str, block: Block) -> Block:
    if isinstance(block, Details):
        return replace(block, blocks=tuple(_prefixed(task, inner) for inner in block.blocks))
    return replace(block, name=f"{task}-{block.name}") if isinstance(block, Table | Figure) else block


def _folded_table(table: Table, contents: str) -> Block:
    return Details(contents, (table,)) if len(table.rows) > _MOST_UNFOLDED_ROWS else table


def _subtitle(summary: Summary) -> str:
    settings = len(summary.group_by(summary.rows, summary.settings))
    methods = len(summary.group_by(summary.rows, summary.methods))
    counts = {"cell": len(summary.rows), "setting": settings, "method": methods, "fit": sum(summary.fits)}
    return " · ".join(counted(count, noun) for noun, count in counts.items())


def _introduction(summary: Summary) -> Iterator[Block]:
    if summary.results.description:
        yield Paragraph(summary.results.description)
    if any(summary.partial):
        share = f"{sum(summary.partial):,} of {counted(len(summary.rows), 'cell')}"
        text = f"Partial results in {share}, marked {PARTIAL}: fewer replications than were asked for."
        yield Paragraph(text, "warning")


def failure_blocks(summary: Summary) -> Iterator[Block]:
    """The first few failed cells with their replay commands, then a table of all if there are more."""
    failures = summary.results.failures
    for failure in failures[:_FAILURES_IN_FULL]:
        yield Paragraph(f"{summary.full_name(failure.row)}: {failure.what}. First message: {failure.message}")
        yield Command(failure.replay)
    if len(failures) > _FAILURES_IN_FULL:
        yield failures_table(summary)


def _meaning_of_risk(summary: Summary) -> Iterator[Block]:
    for rows in summary.tasks().values():
        present = summary.measures_in(rows)
        if "bias2" in present and summary.classifies(rows):
            yield Paragraph("For classes, risk is the squared error of the fitted probabilities against the true ones.")
        elif "bias2" in present:
            yield Paragraph("In regression, risk is the squared prediction error beyond that of the true model.")


def _first_measures(summary: Summary, rows: Rows, layout: Layout) -> tuple[str, ...]:
    present = summary.measures_in(rows)
    return tuple(measure for measure in layout.measures if measure in present) or summary.main_measures(rows)


def _main_tables(summary: Summary, rows: Rows, layout: Layout) -> list[Block]:
    measures = _first_measures(summary, rows, layout)
    main = measure_table(summary, rows, replace(layout, measures=measures), "main", "Main measures")
    judged = [measure for measure in measures if summary.measure(measure).better and measure in summary.tied]
    winners = judged and winners_table(summary, rows, judged[0], layout.digits, "best")
    return [winners, main] if winners and winners.rows else [main]


def _other_tables(summary: Summary, rows: Rows, layout: Layout) -> list[Block]:
    main = _first_measures(summary, rows, layout)
    rest = [measure for measure in summary.measures_in(rows) if measure not in main]
    count = math.ceil(len(rest) / _MEASURES_IN_A_TABLE)
    blocks: list[Block] = []
    for index in range(count):
        measures = tuple(rest[index * len(rest) // count : (index + 1) * len(rest) // count])
        title = f"Other measures, {index + 1} of {count}" if count > 1 else "Other measures"
        table = measure_table(summary, rows, replace(layout, measures=measures), f"other-{index + 1}", title)
        blocks.append(_folded_table(table, listed([summary.label(measure) for measure in measures])))
    return blocks
