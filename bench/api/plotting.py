"""One figure of a sweep, for a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from shrinklab.bench.analysis.picking import picked
from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.evidence import with_theory_lines
from shrinklab.bench.planning.plan import Plan, shown
from shrinklab.bench.store.plans import load_plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Figure
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import sentences, slug
from shrinklab.reports.render.paper import PaperFigure, draw_paper

from .plot_choices import Request, chosen_figure

_FORMATS = ("pdf", "png", "svg")
_MOST_PANELS = 36


def plot(
    name: str | None = None,
    out: Path | str = "results",
    *,
    x: str | None = None,
    y: str | None = None,
    measure: str | None = None,
    kind: str | None = None,
    where: Mapping[str, object] | None = None,
    coefficient: int | None = None,
    width: float | None = None,
    save: Path | str | None = None,
) -> PaperFigure:
    """Draw one figure from the store, as `shrinklab plot` does. Nothing is fitted.

    Parameters
    ----------
    name : str, optional
        A sweep's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    x, y : str, optional
        Swept keys; by default the numeric ones with the most values. Only a map has `y`. Other keys make panels.
    measure : str, optional
        By default the one that the report opens with. It may be a summary, such as `risk_median`.
    kind : {"line", "map", "winner", "box", "zip"}, optional
        By default "line", or "map" if `y` is given.
    where : mapping, optional
        Keys, each with the value or the list of values to keep.
    coefficient : int, optional
        That of a zip plot, from 0; by default the first whose truth is not zero.
    width : float, optional
        In inches; by default 3.4, or 7 for several panels.
    save : path, optional
        A .pdf, .png or .svg file to write.

    Returns
    -------
    matplotlib.figure.Figure
        Unknown to pyplot. Its `caption` says what it shows.

    Examples
    --------
    >>> from shrinklab.bench import plot, run
    >>> _ = run("name=growing design=independent design.n=50,100,200 estimator=ols,lasso criterion=bic reps=20")
    >>> figure = plot("growing", x="design.n", measure="risk")
    >>> figure.axes[0].get_xlabel()
    'Sample size n'
    >>> figure.savefig("risk.pdf")
    """
    wanted = {key: list(one) if isinstance(one, list | tuple) else [one] for key, one in (where or {}).items()}
    canvas = drawn(name, out, Request(kind, x, y, measure, coefficient), wanted, width)
    if save is not None:
        save_figure(canvas, Path(save))
    return canvas


def drawn(
    name: str | None, out: Path | str, request: Request, wanted: Mapping[str, Sequence[object]], width: float | None
) -> PaperFigure:
    """Its label is a stem for its file."""
    if width is not None and not (isinstance(width, int | float) and 2 <= width <= 20):
        raise InputError(f"--width {width} is not valid: it should be from 2 to 20 inches.")
    store = Store(out, say)
    stored = load_plan(store, name, [Plan])
    plan = picked(stored.plan, wanted)
    if request.measure:
        plan = replace(plan, layout=replace(plan.layout, measures=(request.measure,)))
    summary = Summary(with_theory_lines(sweep_results(plan, stored.id, summarise_plan(plan, store)), plan))
    figure = chosen_figure(request, summary, plan, store)
    if len(figure.panels) > _MOST_PANELS:
        raise InputError(
            f"That would be {len(figure.panels)} panels, and a figure holds {_MOST_PANELS}. "
            f"Pick cells with key=value, from: {', '.join(summary.identifying_fields())}."
        )
    only = ", ".join(f"{key}={','.join(map(shown, values))}" for key, values in wanted.items())
    subject, figure = ("", figure) if request.chosen_kind == "zip" else _without_subject(figure)
    canvas = draw_paper(figure, width)
    heading = f"{figure.title}: {subject}." if subject else f"{figure.title}."
    canvas.caption = sentences(heading, f"Only {only}." if only else "", figure.caption)
    canvas.set_label(slug(f"{plan.name}-{figure.name}"))
    return canvas


def _without_subject(figure: Figure) -> tuple[str, Figure]:
    """The parts that start every panel's title, which belong in the caption; and the figure without them."""
    titles = [panel.title.split(", ") for panel in figure.panels]
    shared = [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, zip(*titles, strict=False))]
    rest = (", ".join(title[len(shared) :]) for title in titles)
    panels = tuple(replace(panel, title=title) for panel, title in zip(figure.panels, rest, strict=True))
    return ", ".join(shared), replace(figure, panels=panels)


def save_figure(canvas: PaperFigure, file: Path) -> None:
    suffix = file.suffix[1:].lower()
    if suffix not in _FORMATS:
        raise InputError(f"A figure cannot be saved as '{file}': the name should end in .pdf, .png or .svg.")
    if file.is_dir():
        raise InputError(f"A figure cannot be saved as '{file}', which is a folder.")
    write_atomically(file, canvas.as_bytes(suffix))
