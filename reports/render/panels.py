"""A panel as a matplotlib figure of its own. Lengths are in points."""

import math
import textwrap
from collections.abc import Sequence
from functools import lru_cache

from matplotlib import axis as mpl_axis
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, ScalarFormatter
from matplotlib.transforms import Bbox

from shrinklab.reports.model.document import Axis, Heat, Panel
from shrinklab.reports.model.rounding import number_text
from shrinklab.reports.model.text import plain

from . import artists

WIDTH = 280.0
FONT_SIZE = 8.5
_TITLE_SIZE = 9.5
_LINE_HEIGHT = 11.0
_PLOT_WIDTH, _PLOT_HEIGHT = 225.0, 150.0
_CATEGORY_WIDTH = 128.0
_PAD = 7.0


@lru_cache(maxsize=4096)
def text_width(line: str, size: float = FONT_SIZE, weight: str = "normal") -> float:
    return text_to_path.get_text_width_height_descent(line, FontProperties(size=size, weight=weight), ismath=False)[0]


@lru_cache(maxsize=4096)
def wrap(text: str, width: float, size: float = FONT_SIZE, weight: str = "normal") -> str:
    """The text in at most three lines of this width. If it needs more, the middle gives way to an ellipsis."""
    text = plain(text).replace(" = ", "\xa0=\xa0")
    lines, columns = [text], len(text)
    while columns > 1 and (widest := max(text_width(line, size, weight) for line in lines)) > width:
        columns = max(1, min(columns - 1, int(max(map(len, lines)) * width / widest)))
        lines = textwrap.wrap(text, columns) or [""]
    if len(lines) > 3:
        lines = [lines[0], lines[1][:-2] + "…", lines[-1]]
    return "\n".join(lines).replace("\xa0", " ")


def wrapped_title(panel: Panel) -> list[str]:
    """The lines of the panel's title."""
    return wrap(panel.title, WIDTH - 2 * _PAD, _TITLE_SIZE, "bold").splitlines()


def draw_series(axes: Axes, panel: Panel) -> None:
    """The panel's contents, on its scales and within its limits."""
    for axis, set_scale in ((panel.x, axes.set_xscale), (panel.y, axes.set_yscale)):
        if axis.log:
            set_scale("log", nonpositive="mask")
    for series in panel.series:
        artists.draw(axes, series)
    axes.autoscale_view()
    axes.set(xlim=_limits(panel.x, axes.get_xlim()), ylim=_limits(panel.y, axes.get_ylim(), downwards=True))
    if panel.is_map:
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)


def add_colour_bar(canvas: Canvas, beside: Sequence[Axes], panel: Panel, length: float) -> None:
    """If the panel, which is drawn on the first of these axes, is a heat map."""
    for heat in (series for series in panel.series if isinstance(series, Heat)):
        mesh = next(one for one in beside[0].collections if isinstance(one, QuadMesh))
        bar = canvas.colorbar(mesh, ax=list(beside), aspect=length / 7, pad=0.02, label=wrap(heat.scale.label, length))
        bar.ax.spines[:].set_visible(False)
        set_ticks(bar.ax.yaxis, heat.scale, [], count=6)


def draw_panel(panel: Panel, title_lines: int) -> Canvas:
    """The title takes `title_lines` lines, so that the axes of a figure's panels line up."""
    canvas = Canvas(dpi=72)
    axes = canvas.add_subplot()
    draw_series(axes, panel)
    add_colour_bar(canvas, [axes], panel, _PLOT_HEIGHT)
    x_names = [wrap(name, _PLOT_WIDTH / len(panel.x.categories) - 3) for name in panel.x.categories]
    y_names = [wrap(name, _CATEGORY_WIDTH) for name in panel.y.categories]
    set_ticks(axes.xaxis, panel.x, x_names, count=4 if y_names else 6)
    set_ticks(axes.yaxis, panel.y, y_names, count=6)
    axes.set_xlabel(wrap(panel.x.label, WIDTH - _CATEGORY_WIDTH - 2 * _PAD if y_names else _PLOT_WIDTH))
    axes.set_ylabel(wrap(panel.y.label, _PLOT_HEIGHT + 10))
    title = "\n".join(wrapped_title(panel)) + "\n " * (title_lines - len(wrapped_title(panel)))
    heading = canvas.suptitle(title, x=_PAD / WIDTH, ha="left", size=_TITLE_SIZE, weight="bold")

    height = _PLOT_HEIGHT
    if y_names and not panel.is_map:
        height = max(40, len(y_names) * (_LINE_HEIGHT * most_lines(y_names) + 4))
        axes.tick_params(axis="y", length=0, pad=5)
    if not panel.y.label:
        axes.yaxis.set_label_coords(0, 0.5)  # placing an empty label would measure every tick again
    if panel.equal_aspect:
        height = _PLOT_WIDTH * min(axes.get_data_ratio(), 1)
        axes.set_aspect("equal")
    elif not panel.is_map:
        axes.grid(axis="x" if y_names else "y")
    height += _LINE_HEIGHT * (title_lines + most_lines(x_names) + most_lines([axes.get_xlabel()])) + 5 * _PAD
    canvas.set_size_inches(WIDTH / 72, height / 72)
    if panel.equal_aspect or len(canvas.axes) > 1:
        # Run once and not attached to the canvas, where it would make `savefig` draw everything twice.
        ConstrainedLayoutEngine(w_pad=_PAD / 72, h_pad=_PAD / 72).execute(canvas)
    else:
        _fill_canvas(canvas, axes, heading)
    if not x_names:
        hide_overlapping_x_labels(axes)
    return canvas


def _fill_canvas(canvas: Canvas, axes: Axes, heading: Text) -> None:
    """What constrained layout makes of one axes of free shape. Its labels are measured once, and not at the drawing."""
    width, height = canvas.bbox.size
    heading.set_y(1 - _PAD / height)
    top = height - _PAD - (heading.get_window_extent().height + 2 * _PAD if heading.get_text() else 0)
    inner, outer = axes.bbox.frozen(), axes.get_tightbbox(for_layout_only=True)
    assert outer is not None
    room = Bbox.from_extents(_PAD, _PAD, width - _PAD, top)
    axes.set_position(Bbox((room.get_points() + inner.get_points() - outer.get_points()) / (width, height)))
    axes.xaxis.set_label_coords(0.5, (axes.xaxis.label.get_position()[1] - inner.y0) / axes.bbox.height)
    if axes.get_ylabel():
        axes.yaxis.set_label_coords((axes.yaxis.label.get_position()[0] - inner.x0) / axes.bbox.width, 0.5)


def most_lines(texts: list[str]) -> int:
    return max((text.count("\n") for text in texts), default=0) + 1


def _limits(axis: Axis, of_data: tuple[float, float], downwards: bool = False) -> tuple[float, float]:
    low, high = (-0.6, len(axis.categories) - 0.4) if axis.categories else of_data
    low, high = (
        given if given is not None and math.isfinite(given) else found
        for given, found in zip(axis.limits, (low, high), strict=True)
    )
    return (high, low) if axis.reverse != (downwards and bool(axis.categories)) else (low, high)


def set_ticks(target: mpl_axis.Axis, axis: Axis, names: list[str], count: int) -> None:
    """About `count` ticks at most, unless the axis names its categories."""
    low, high = sorted(target.get_view_interval())
    target.minorticks_off()
    target.set_major_formatter(lambda value, _: number_text(value, figures=6).replace("-", "−"))
    if names:
        target.set_ticks(range(len(names)), names)
    elif axis.ticks:
        target.set_major_locator(FixedLocator(axis.ticks, nbins=count + 3))
    elif axis.log and high > 10 ** (count / 2) * low:
        target.set_major_locator(LogLocator(numticks=count + 1))
    elif axis.log and high > 8 * low:
        target.set_major_locator(LogLocator(subs=(1, 3) if high > 40 * low else (1, 2, 5), numticks=99))
    else:
        target.set_major_locator(MaxNLocator(count, steps=[1, 2, 5, 10]))
        target.set_major_formatter(ScalarFormatter(useOffset=False))


def hide_overlapping_x_labels(axes: Axes) -> None:
    low, high = sorted(axes.get_xlim())
    previous = None
    for label in axes.get_xticklabels():
        if low <= label.get_position()[0] <= high:
            box = label.get_window_extent().padded(2)
            label.set_visible(previous is None or not box.overlaps(previous))
            previous = box if label.get_visible() else previous
