"""What a report says, apart from how it looks.

Every string is plain text: the renderers escape it. A book's figures are stored as JSON under these
field names, so renaming one needs a migration.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

INK = "#222222"
GREY = "#777777"

Floats = tuple[float, ...]
Verdict = Literal["supported", "contradicted", "inconclusive"]
Dash = Literal["solid", "dashed", "dotted", "dashdot", "longdash"]


@dataclass(frozen=True)
class Estimate:
    """A mean with its standard error. With no `se`, a number with a set count of decimals."""

    value: float
    se: float | None = None
    digits: int | None = None
    """Decimal places; by default, three significant figures."""
    tied: bool = False
    """Whether it may be the best of its setting."""
    partial: bool = False
    """From fewer replications than were asked for."""
    mark: str = ""
    """Why it cannot be trusted."""


@dataclass(frozen=True)
class Badge:
    """A verdict, with the status of the wording that it judges. A cell or a block."""

    verdict: Verdict
    status: str = ""
    confirmed: bool = True
    """False if the status rests on a case that the results do not establish."""
    note: str = ""
    """Follows a badge that is a block."""
    kind: Literal["badge"] = "badge"


@dataclass(frozen=True)
class Link:
    """A cell that leads to the section with this anchor, if there is one."""

    text: str
    anchor: str
    hint: str = ""


Cell = str | Estimate | Badge | Link | int | float | None


@dataclass(frozen=True)
class Table:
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
    listing: bool = False
    """Each row is a sentence with its values. Headings omit their column's name, and a narrow page stacks the cells."""
    kind: Literal["table"] = "table"


@dataclass(frozen=True)
class Line:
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
    marker_every: int = 1
    kind: Literal["line"] = "line"


@dataclass(frozen=True)
class Points:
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
class Bars:
    """Bars with whiskers of ±2 `se` at their ends. To stack them, give the lower bars' ends as `base`."""

    positions: Floats
    lengths: Floats
    base: Floats = ()
    se: Floats = ()
    label: str = ""
    colour: str = GREY
    horizontal: bool = False
    width: float = 0.7
    hatch: str = ""
    """One of matplotlib's patterns."""
    kind: Literal["bars"] = "bars"


@dataclass(frozen=True)
class Polygon:
    x: Floats
    y: Floats
    label: str = ""
    colour: str = GREY
    opacity: float = 0.25
    outline: bool = True
    kind: Literal["polygon"] = "polygon"


@dataclass(frozen=True)
class Reference:
    """A line across the whole panel, where `axis` equals `value`."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: str = GREY
    dash: Dash = "dashed"
    kind: Literal["reference"] = "reference"


@dataclass(frozen=True)
class Annotation:
    """Text beside a point."""

    x: float
    y: float
    text: str
    colour: str = INK
    side: Literal["left", "right", "above", "below", "centre"] = "right"
    boxed: bool = False
    """On a white ground, to be read over other marks."""
    kind: Literal["annotation"] = "annotation"


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    limits: tuple[float | None, float | None] = (None, None)
    ticks: Floats = ()
    categories: tuple[str, ...] = ()
    """Names for the positions 0, 1, 2, …, which run downwards on a vertical axis."""
    reverse: bool = False


@dataclass(frozen=True)
class Heat:
    """Squares coloured by value, at the positions of two axes' categories. NaN leaves one empty."""

    values: tuple[Floats, ...]
    """A row for each position on the vertical axis."""
    texts: tuple[tuple[str, ...], ...]
    """What is written in each."""
    scale: Axis
    """Of the colours, with both limits."""
    kind: Literal["heat"] = "heat"


Labelled = Line | Points | Bars | Polygon | Reference
Series = Labelled | Annotation | Heat


@dataclass(frozen=True)
class Panel:
    series: tuple[Series, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    equal_aspect: bool = False
    is_map: bool = False
    """Filled with squares, one for each pair of categories."""


@dataclass(frozen=True)
class Figure:
    """Panels under one legend, which lists each labelled series once. A series with no data is a legend entry only."""

    name: str
    """The stem of its file."""
    title: str
    panels: tuple[Panel, ...]
    caption: str = ""
    footnote: str = ""
    """The part of the caption that explains its marks, and stays with a picture that has no caption."""
    has_pdf: bool = False
    """Whether it is also drawn at a journal's size, which takes as long again."""
    kind: Literal["figure"] = "figure"

    @property
    def legend(self) -> list[Labelled]:
        entries: dict[str, Labelled] = {}
        for series in (series for panel in self.panels for series in panel.series):
            if isinstance(series, Labelled) and series.label:
                entries.setdefault(series.label, series)
        return list(entries.values())


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "lead", "statement", "note", "warning", "caption"] = "plain"
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Command:
    text: str
    label: str = ""
    kind: Literal["command"] = "command"


@dataclass(frozen=True)
class Count:
    badge: Badge
    meaning: str
    links: tuple[Link, ...]
    """To each of the things counted."""


@dataclass(frozen=True)
class Tally:
    counts: tuple[Count, ...]
    kind: Literal["tally"] = "tally"


@dataclass(frozen=True)
class Side:
    label: str
    text: str
    evidence: tuple[tuple[str, str], ...] = ()
    """What was measured, and its value."""
    tone: Literal["holds", "fails", "open", "quoted"] = "open"


@dataclass(frozen=True)
class Card:
    """The sides of a question, next to each other."""

    sides: tuple[Side, ...]
    link: Link | None = None
    badge: Badge | None = None
    text: str = ""
    kind: Literal["card"] = "card"


@dataclass(frozen=True)
class Details:
    """Blocks that the page keeps folded under their summary."""

    summary: str
    blocks: tuple[Block, ...]
    kind: Literal["details"] = "details"


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: tuple[Block, ...]
    is_page: bool = False
    """Whether, at the top of a document, it has an HTML page of its own."""
    kind: Literal["section"] = "section"


@dataclass(frozen=True)
class Gallery:
    """Figures that stand elsewhere in the document, each with a link to its place."""

    items: tuple[tuple[Link, Figure], ...]
    kind: Literal["gallery"] = "gallery"


Block = Paragraph | Command | Badge | Tally | Card | Table | Figure | Gallery | Details | Section


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    """The sections among them make the table of contents."""
    subtitle: str = ""
    footer: str = ""


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections included."""
    for block in blocks:
        yield block
        if isinstance(block, Section | Details):
            yield from walk(block.blocks)
