"""A document's HTML pages. Each needs no other file, and reads without its script."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from shrinklab.reports.model.document import Document, Estimate, Table
from shrinklab.reports.model.text import plain_lines, slug

from . import table_parts
from .pages import INDEX, WHOLE, Page
lazy from .svg import Drawing, Tile

_FORMATS = {
    "csv": ("CSV", "text/csv"),
    "md": ("Markdown", "text/markdown"),
    "tex": ("LaTeX", "text/x-tex"),
    "svg": ("SVG", "image/svg+xml"),
    "pdf": ("PDF", "application/pdf"),
}


@dataclass(frozen=True)
class File:
    """A table or a figure in one format. The page holds a copy, since a link to a local file only opens it."""

    path: str
    content: bytes

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def label(self) -> str:
        return _FORMATS[self.path.rpartition(".")[2]][0]

    @property
    def uri(self) -> str:
        return _data_uri(_FORMATS[self.path.rpartition(".")[2]][1], self.content)


def page_html(
    document: Document, page: Page, files: Mapping[int, Sequence[File]], drawings: Mapping[int, Drawing]
) -> str:
    """`files` holds those of each table and figure, and `drawings` each drawn figure, by its `id`."""
    environment = _environment()
    environment.filters.update(files=lambda block: files[id(block)], drawing=lambda figure: drawings[id(figure)])
    environment.filters.update(address=page.address)
    return environment.get_template("page.html").render(document=document, page=page, INDEX=INDEX, WHOLE=WHOLE).lstrip()


def table_html(table: Table) -> str:
    """One table, for a notebook's cell."""
    return _environment().get_template("cell.html").render(block=table)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: plain_lines(value) if type(value) is str else value,
    )
    environment.filters.update(slug=slug, address=lambda anchor: f"#{slug(anchor)}", data_uri=_tile_uri)
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    environment.globals.update(table_parts=table_parts, tail_widths=_tail_widths)
    return environment


def _tile_uri(tile: Tile) -> str:
    return _data_uri("image/svg+xml", tile.svg.encode())


def _data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _tail_widths(table: Table) -> list[int]:
    """The characters that each column keeps for standard errors, so that its means line up."""
    return [
        max((len(table_parts.cell_parts(row[column])[1]) for row in table.rows), default=0)
        for column in range(len(table.columns))
    ]
