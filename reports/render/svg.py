"""Figures as SVG. Importing this loads matplotlib.

Each panel and legend entry is drawn once, as a tile. A figure's file sets its tiles in a grid; the page lets them
flow, so that a phone shows the panels one below another at full size.
"""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape

import matplotlib.style
from matplotlib.figure import Figure as Canvas

from shrinklab.reports.model.document import INK, Figure, Labelled, Line, Reference
from shrinklab.reports.model.text import plain

from . import artists, panels

_FONT = "DejaVu Sans"
STYLE = {
    "svg.hashsalt": "shrinklab",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # so that the layout measures text as a browser sets it
    "text.color": INK,
    "font.family": _FONT,
    "font.size": panels.FONT_SIZE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.linewidth": 0.7,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # spares the search for a place for the axes' own, empty, title
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.7,
    **{f"{tick}.color": "#888888" for tick in ("xtick", "ytick")},
    **{f"{tick}.labelcolor": "#444444" for tick in ("xtick", "ytick")},
    **{f"{tick}.major.{part}": 3 for tick in ("xtick", "ytick") for part in ("size", "pad")},
}
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


@dataclass(frozen=True)
class Tile:
    """A panel or a legend entry, as the inside of an SVG."""

    width: float
    height: float
    """In points."""
    content: str
    description: str

    @property
    def svg(self) -> str:
        size = f'width="{self.width:g}pt" height="{self.height:g}pt" viewBox="0 0 {self.width:g} {self.height:g}"'
        return f"<svg {_NAMESPACES} {size}><title>{escape(plain(self.description))}</title>\n{self.content}</svg>\n"


@dataclass(frozen=True)
class Drawing:
    """A drawn figure."""

    title: str
    legend: tuple[Tile, ...]
    panels: tuple[Tile, ...]

    @property
    def svg(self) -> str:
        """The whole figure: the legend over rows of up to three panels."""
        width = panels.WIDTH * (2 if len(self.panels) == 4 else min(max(len(self.panels), 1), 3))
        legend, legend_end = _flow(self.legend, width, top=4)
        grid, end = _flow(self.panels, width, top=legend_end)
        return Tile(width, end, f'<rect width="100%" height="100%" fill="#fff"/>\n{legend}{grid}', self.title).svg


def draw_figure(figure: Figure) -> Drawing:
    """The same bytes every time, whatever the user's matplotlib settings."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts supply the glyphs that matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        lines = max((len(panels.wrapped_title(panel)) for panel in figure.panels), default=0)
        return Drawing(
            figure.title,
            tuple(_legend_entry(_without_data(series)) for series in figure.legend),
            tuple(_tile(panels.draw_panel(panel, lines), panel.title or figure.title) for panel in figure.panels),
        )


def _without_data(series: Labelled) -> Labelled:
    """Figures share most legend entries, and lines are most of those."""
    return replace(series, x=(), y=(), se=()) if isinstance(series, Line) else series


@lru_cache(maxsize=256)
def _legend_entry(series: Labelled) -> Tile:
    handle = artists.legend_handle(series)
    canvas, text = Canvas(dpi=72), panels.wrap(series.label, panels.WIDTH - 50)
    length = 3.0 if isinstance(series, Line | Reference) else 1.2
    legend = canvas.legend([handle], [text], loc="center", frameon=False, handlelength=length, borderpad=0.3)
    width, height = legend.get_window_extent().size
    canvas.set_size_inches((width + 8) / 72, height / 72)
    return _tile(canvas, series.label)


def _tile(canvas: Canvas, description: str) -> Tile:
    buffer = io.StringIO()
    canvas.savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    content = buffer.getvalue().partition("<svg ")[2].partition(">")[2].rpartition("</svg>")[0]
    content = re.sub(r'<g id="[^"]*"', "<g", re.sub(r"\n\s*", "\n", content))  # numbered alike in every tile
    content = content.replace(f"'{_FONT}'", f"'{_FONT}', Verdana, sans-serif")
    width, height = canvas.get_size_inches() * 72
    return Tile(round(width, 2), round(height, 2), content, description)


def _flow(tiles: Sequence[Tile], width: float, top: float) -> tuple[str, float]:
    """The tiles set left to right in rows, and where the last row ends."""
    placed, left, bottom = [], 0.0, top
    for tile in tiles:
        if left + tile.width > width + 0.1:
            left, top = 0.0, bottom
        placed.append(f'<g transform="translate({left:g} {top:g})">{tile.content}</g>\n')
        left, bottom = left + tile.width, max(bottom, top + tile.height)
    return "".join(placed), bottom
