"""A whole figure as one matplotlib figure, at the size at which a journal prints it. Lengths are in points."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import fontManager

from shrinklab.reports.model.document import Axis, Figure, Heat, Line, Panel, Points, Reference
from shrinklab.reports.model.text import MARKED, PARTIAL, plain

from . import artists, panels, svg

COLUMN, PAGE = 3.4, 7.0
"""In inches."""
_SIZE, _SMALL = 8.0, 7.0
_LINE_HEIGHT = 9.5
_NARROWEST, _NARROWEST_MAP = 150.0, 160.0
_MARGIN = 42.0
_CJK_FONTS = (
    "Noto Sans CJK",
    "Source Han Sans",
    "PingFang",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Microsoft JhengHei",
    "WenQuanYi",
)
"""The letters that matplotlib's own font lacks come from any of these that is installed."""
_FONTS = sorted({font.name for font in fontManager.ttflist if font.name.startswith(_CJK_FONTS)})
_STYLE: dict[Any, Any] = svg.STYLE | {
    "font.family": [svg.STYLE["font.family"], *_FONTS[:1]],
    "font.size": _SIZE,
    "axes.titlesize": _SIZE,
    "axes.titlepad": 4,
    "axes.edgecolor": "#555555",
    "legend.fontsize": _SIZE,
    "lines.solid_capstyle": "butt",
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "path",
    "savefig.dpi": 300,
    **{f"{tick}.labelsize": _SMALL for tick in ("xtick", "ytick")},
}


class PaperFigure(Canvas):
    """It keeps its style when it is drawn or saved later, and shows itself in a notebook without pyplot."""

    caption = ""

    def draw(self, renderer: RendererBase) -> None:
        with matplotlib.rc_context(_STYLE):
            super().draw(renderer)

    def savefig(self, *args: Any, **how: Any) -> None:
        with matplotlib.rc_context(_STYLE):
            super().savefig(*args, **how)

    def as_bytes(self, suffix: str, dpi: int = 600) -> bytes:
        """The same every time."""
        buffer = io.BytesIO()
        undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(suffix)
        with matplotlib.style.context("default"):
            self.savefig(buffer, format=suffix, dpi=dpi, metadata=undated)
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png", dpi=150)


def draw_paper(figure: Figure, inches: float | None = None) -> PaperFigure:
    """The legend, over a grid of panels, over the footnote."""
    count, first = len(figure.panels), figure.panels[0]
    width = 72 * (inches or (COLUMN if count == 1 else PAGE))
    columns = _columns(figure.panels, width)
    rows = math.ceil(count / columns)
    has_bar = any(isinstance(series, Heat) for series in first.series)
    names_width = min(max((panels.text_width(plain(name), _SMALL) for name in first.y.categories), default=0), 80)
    plot_width = max((width - _MARGIN * has_bar - names_width - 20) / columns - 22, 40)
    plot_height = max(_plot_height(panel, plot_width) for panel in figure.panels)
    with matplotlib.style.context(["default", _STYLE]):
        canvas = PaperFigure(figsize=(width / 72, 4), dpi=150, layout="constrained")
        grid = [canvas.add_subplot(rows, columns, place + 1) for place in range(count)]
        for axes, panel in zip(grid, figure.panels, strict=True):
            panels.draw_series(axes, panel)
        shared = [_share(grid, figure.panels, name) for name in "xy"]
        for axes, panel in zip(grid, figure.panels, strict=True):
            _label(axes, panel, plot_width, plot_height)
        _drop_repeats(grid, figure.panels, columns, *shared)
        panels.add_colour_bar(canvas, grid, first, rows * plot_height)

        titles = max(len(axes.get_title("left").splitlines()) for axes in grid)
        height = rows * (plot_height + _LINE_HEIGHT * titles + (14 if shared[0] else 26)) + 20
        height += _add_legend(canvas, figure, width) + _add_footnote(canvas, figure.footnote, width)
        canvas.set_size_inches(width / 72, height / 72)
        canvas.draw_without_rendering()
        for axes, panel in zip(grid, figure.panels, strict=True):
            if not panel.x.categories:
                panels.hide_overlapping_x_labels(axes)
    return canvas


def figure_pdf(figure: Figure) -> bytes | None:
    """None if the fonts lack one of its letters."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        canvas = draw_paper(figure)
        with matplotlib.style.context("default"):
            canvas.set_layout_engine(None)  # it is laid out, and saving would do that again
        pdf = canvas.as_bytes("pdf")
    return None if any("missing from font" in str(warning.message) for warning in caught or ()) else pdf


def _is_number(name: str) -> bool:
    return name.lstrip("-")[:1].isdigit()


def _columns(every: Sequence[Panel], width: float) -> int:
    """As many as fit, or fewer if those fill the last row or keep a run of like titles together."""
    first, narrowest = every[0], _NARROWEST
    if first.is_map:
        narrowest = max(_NARROWEST_MAP, 30 + 26 * min(len(first.x.categories), 7))
    most = min(max(int(width // narrowest), 1), len(every))
    return most - 1 if most > 2 and len(every) % most and not len(every) % (most - 1) else most


def _plot_height(panel: Panel, plot_width: float) -> float:
    usual, count = min(max(0.68 * plot_width, 95), 190), len(panel.y.categories)
    if panel.is_map:
        return max(min(usual, 34 * count), 11 * min(count, 14))
    if not count:
        return usual
    lanes = len({series.label for series in panel.series if isinstance(series, Points)} - {""})
    return max(count * max(20, 9 * lanes + 6), 50)


def _share(grid: Sequence[Axes], every: Sequence[Panel], name: str) -> bool:
    """Give the panels one axis, unless they differ in kind or one's contents would be squeezed flat."""
    kinds: list[Axis] = [getattr(panel, name) for panel in every]
    if len(set(kinds)) > 1:
        return False
    targets = [getattr(axes, f"{name}axis") for axes in grid]
    ends = [target.get_transform().transform(target.get_view_interval()) for target in targets]
    low, high = min(map(min, ends)), max(map(max, ends))
    if min(abs(end - start) for start, end in ends) < (high - low) / 4:
        return False
    limits = targets[0].get_transform().inverted().transform([low, high] if ends[0][0] < ends[0][1] else [high, low])
    for axes in grid[1:]:
        getattr(axes, f"share{name}")(grid[0])
    grid[0].set(**{f"{name}lim": limits})
    return True


def _label(axes: Axes, panel: Panel, width: float, height: float) -> None:
    room = width / max(len(panel.x.categories), 1) - 2
    x_names = [name if _is_number(name) else panels.wrap(name, room, _SMALL) for name in panel.x.categories]
    y_names = [panels.wrap(name, 80, _SMALL) for name in panel.y.categories]
    widest = max((panels.text_width(name, _SMALL) for name in x_names if _is_number(name)), default=0)
    x_names, y_names = _thinned(x_names, width / (widest + 4)), _thinned(y_names, height / 8.5)
    panels.set_ticks(axes.xaxis, panel.x, x_names, count=6 if width > 150 else 4)
    panels.set_ticks(axes.yaxis, panel.y, y_names, count=6)
    axes.set_xlabel(panels.wrap(panel.x.label, width + 20, _SIZE))
    axes.set_ylabel(panels.wrap(panel.y.label, height + 15, _SIZE))
    axes.set_title(panels.wrap(panel.title, width, _SIZE), loc="left")
    if y_names:
        axes.tick_params(axis="y", length=0)
    if not panel.is_map:
        axes.grid(axis="x" if y_names else "y")


def _thinned(names: Sequence[str], room: float) -> list[str]:
    """Numbers are left out, evenly, until there is room for the rest."""
    step = math.ceil(len(names) / room)
    return [name if place % step == 0 or not _is_number(name) else "" for place, name in enumerate(names)]


def _drop_repeats(grid: Sequence[Axes], every: Sequence[Panel], columns: int, same_x: bool, same_y: bool) -> None:
    """The labels that the panel below, or the one to the left, gives already."""
    for place, (axes, panel) in enumerate(zip(grid, every, strict=True)):
        if place + columns < len(grid) and every[place + columns].x.label == panel.x.label:
            axes.set_xlabel("")
            axes.tick_params(labelbottom=not same_x)
        if place % columns and every[place - 1].y.label == panel.y.label:
            axes.set_ylabel("")
            axes.tick_params(labelleft=not same_y)


def _add_legend(canvas: Canvas, figure: Figure, width: float) -> float:
    """In the fewest rows that fit. Returns its height."""
    if not (entries := figure.legend):
        return 0.0
    names = [panels.wrap(series.label, width - 45, _SIZE) for series in entries]
    length = 2.6 if any(isinstance(one, Line | Reference) and one.dash != "solid" for one in entries) else 1.4
    widths = [
        max(panels.text_width(line, _SIZE) for line in name.split("\n")) + (length + 1.4) * _SIZE for name in names
    ]
    for rows in range(1, len(entries) + 1):
        columns = math.ceil(len(entries) / rows)
        if sum(max(widths[column::columns]) for column in range(columns)) <= width:
            break
    order = sorted(range(len(entries)), key=lambda place: place % columns)  # to be read across
    legend = canvas.legend(
        [artists.legend_handle(entries[place]) for place in order],
        [names[place] for place in order],
        loc="outside upper center",
        ncols=columns,
        frameon=False,
        handlelength=length,
        handletextpad=0.4,
        columnspacing=1.0,
        labelspacing=0.3,
        borderpad=0.1,
        borderaxespad=0.3,
    )
    return legend.get_window_extent().height * 72 / canvas.dpi + 6


def _add_footnote(canvas: Canvas, text: str, width: float) -> float:
    """Returns its height."""
    if not text:
        return 0.0
    text, letters = re.sub(f"([{MARKED}{PARTIAL}]) ", "\\1\xa0", plain(text)), len(text)
    while max(panels.text_width(line, _SMALL) for line in textwrap.wrap(text, letters)) > width - 10:
        letters = int(0.95 * letters)
    lines = textwrap.wrap(text, letters)
    canvas.supxlabel("\n".join(lines), x=4 / width, ha="left", size=_SMALL)
    return len(lines) * 8.5 + 6
