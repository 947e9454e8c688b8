"""What a report says, apart from how it looks.

Every string is plain text: the renderers escape it. Every class round-trips through pydantic's `TypeAdapter`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

INK = "#222222"
GREY = "#777777"

Floats = tuple[float, ...]
Dash = Literal["solid", "dashed", "dotted", "dashdot", "longdash"]


class _Stored:
    __pydantic_config__: ClassVar = {"ser_json_inf_nan": "constants"}


@dataclass(frozen=True)
class Estimate(_Stored):
    """A mean with its standard error. With no `se`, a number with a set count of decimals."""

    value: float
    se: float | None = None
    digits: int | None = None
    """Decimal places; by default, three significant figures."""
    tied: bool = False
    """The best of its setting, or not told apart from the best."""
    partial: bool = False
    """From fewer replications than were asked for."""


@dataclass(frozen=True)
class Badge(_Stored):
    """A verdict, with the status of the wording that it judges. A cell or a block."""

    verdict: Literal["supported", "contradicted", "inconclusive"]
    status: str = ""
    kind: Literal["badge"] = "badge"


@dataclass(frozen=True)
class Link(_Stored):
    """A cell that leads to the section with this anchor."""

    text: str
    anchor: str


Cell = str | int | float | Estimate | Badge | Link | None


@dataclass(frozen=True)
class Table(_Stored):
    name: str
    """The stem of its files."""
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    keys: int = 1
    """How many leading columns name a row. They are repeated when a wide table is split."""
    grouped: int = 0
    """How many of those, fewer than all, are shown as a heading over each run of rows that shares them."""
    spans: tuple[str, ...] = ()
    """An upper heading for each column, or none. Equal neighbours share one."""
    caption: str = ""
    kind: Literal["table"] = "table"


@dataclass(frozen=True)
class Line(_Stored):
    """A line with a band of ±2 `se`. NaN leaves a gap."""

    x: Floats
    y: Floats
    se: Floats = ()
    label: str = ""
    colour: str = INK
    dash: Dash = "solid"
    marker: str = ""
    """One of matplotlib's marker codes."""
    width: float = 1.5
    kind: Literal["line"] = "line"


@dataclass(frozen=True)
class Points(_Stored):
    """Markers with whiskers of ±2 SE."""

    x: Floats
    y: Floats
    x_se: Floats = ()
    y_se: Floats = ()
    label: str = ""
    colour: str = INK
    marker: str = "o"
    size: float = 5.0
    hollow: bool = False
    opacity: float = 1.0
    kind: Literal["points"] = "points"


@dataclass(frozen=True)
class Bars(_Stored):
    """Bars with whiskers of ±2 `se` at their ends. To stack them, give the lower bars' ends as `base`."""

    positions: Floats
    lengths: Floats
    base: Floats = ()
    se: Floats = ()
    label: str = ""
    colour: str = GREY
    horizontal: bool = False
    width: float = 0.7
    kind: Literal["bars"] = "bars"


@dataclass(frozen=True)
class Polygon(_Stored):
    x: Floats
    y: Floats
    label: str = ""
    colour: str = GREY
    opacity: float = 0.25
    outline: bool = True
    kind: Literal["polygon"] = "polygon"


@dataclass(frozen=True)
class Reference(_Stored):
    """A line across the whole panel, where `axis` equals `value`."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: str = GREY
    dash: Dash = "dashed"
    kind: Literal["reference"] = "reference"


@dataclass(frozen=True)
class Annotation(_Stored):
    """Text beside a point."""

    x: float
    y: float
    text: str
    colour: str = INK
    side: Literal["left", "right", "above", "below"] = "right"
    kind: Literal["annotation"] = "annotation"


Series = Line | Points | Bars | Polygon | Reference | Annotation


@dataclass(frozen=True)
class Axis(_Stored):
    label: str = ""
    log: bool = False
    limits: tuple[float | None, float | None] = (None, None)
    ticks: Floats = ()
    categories: tuple[str, ...] = ()
    """Names for the positions 0, 1, 2, …, which run downwards on a vertical axis."""
    reverse: bool = False


@dataclass(frozen=True)
class Panel(_Stored):
    series: tuple[Series, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    equal_aspect: bool = False


@dataclass(frozen=True)
class Figure(_Stored):
    """Panels under one legend, which lists each labelled series once. A series with no data is a legend entry only."""

    name: str
    """The stem of its file."""
    title: str
    panels: tuple[Panel, ...]
    caption: str = ""
    kind: Literal["figure"] = "figure"


@dataclass(frozen=True)
class Paragraph(_Stored):
    text: str
    tone: Literal["plain", "lead", "note", "warning"] = "plain"
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Command(_Stored):
    text: str
    label: str = ""
    kind: Literal["command"] = "command"


@dataclass(frozen=True)
class Section(_Stored):
    anchor: str
    title: str
    blocks: tuple[Block, ...]
    kind: Literal["section"] = "section"


Block = Paragraph | Command | Badge | Table | Figure | Section


@dataclass(frozen=True)
class Document(_Stored):
    title: str
    blocks: tuple[Block, ...]
    """The sections among them make the table of contents."""
    subtitle: str = ""
    footer: str = ""


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections included."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
