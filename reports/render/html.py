"""A document as one HTML page that needs no other file and no script."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from shrinklab.reports.model.document import Document, Estimate, Table
from shrinklab.reports.model.text import plain_lines, slug

from . import table_parts

if TYPE_CHECKING:
    from .svg import Drawing, Tile


def document_html(document: Document, stems: Mapping[int, str], drawings: Mapping[int, Drawing]) -> str:
    """`stems` holds the file stem of each table and figure, and `drawings` each drawn figure, by its `id`."""
    environment = _environment()
    environment.filters.update(stem=lambda block: stems[id(block)], drawing=lambda figure: drawings[id(figure)])
    return environment.get_template("page.html").render(document=document).lstrip()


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
    environment.filters.update(slug=slug, data_uri=_data_uri)
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    environment.globals.update(table_parts=table_parts, tail_widths=_tail_widths)
    return environment


def _data_uri(tile: Tile) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(tile.svg.encode()).decode()


def _tail_widths(table: Table) -> list[int]:
    """The characters that each column keeps for standard errors, so that its means line up."""
    return [
        max((len(table_parts.cell_parts(row[column])[1]) for row in table.rows), default=0)
        for column in range(len(table.columns))
    ]
