"""Tables and documents as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from shrinklab.reports.model import document as doc
from shrinklab.reports.model.text import plain, plain_lines, slug

from . import table_parts

_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#]")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[\s-]|$)")


def escape(text: str) -> str:
    """Markdown that reads back as the text."""
    return _SPECIAL.sub(r"\\\g<0>", plain(text)).strip()


def table_markdown(table: doc.Table) -> str:
    """The title, the grid and the notes."""
    lines = [
        map(escape, table_parts.flat_headings(table)),
        ("--:" if numeric else ":--" for numeric in table_parts.numeric_columns(table)),
        *(map(_cell, row) for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return _join([_bold(table.title), grid, _paragraph(table_parts.notes(table))])


def document_markdown(document: doc.Document, stems: Mapping[int, str]) -> str:
    """`stems` holds the file stem of each figure, by its `id`."""
    opening = [f"# {escape(document.title)}", _paragraph(document.subtitle)]
    return _join([*opening, *_blocks(document.blocks, stems, level=2), _paragraph(document.footer)])


def section_markdown(section: doc.Section) -> str:
    """A section with no figures, to paste into another document: so without anchors."""
    return _join(part for part in _blocks([section], {}, level=2) if not part.startswith("<a id="))


def _join(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def _bold(text: str) -> str:
    return f"**{escape(text)}**" if escape(text) else ""


def _paragraph(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", escape(text))


def _cell(cell: doc.Cell) -> str:
    if isinstance(cell, doc.Link) and cell.anchor:
        return f"[{escape(cell.text)}](#{quote(slug(cell.anchor))})"
    text = table_parts.cell_text(cell)
    if isinstance(cell, doc.Estimate):
        return f"**{text}**" if cell.tied else text
    return escape(text)


def _blocks(blocks: Iterable[doc.Block], stems: Mapping[int, str], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case doc.Section():
                yield f'<a id="{slug(block.anchor)}"></a>'
                yield f"{'#' * min(level, 6)} {escape(block.title)}"
                yield from _blocks(block.blocks, stems, level + 1)
            case doc.Details():
                yield _paragraph(block.summary)
                yield from _blocks(block.blocks, stems, level)
            case doc.Paragraph():
                yield ("> " if block.tone in ("note", "warning") else "") + _paragraph(block.text)
            case doc.Command():
                fence = max(["``", *re.findall("`+", block.text)], key=len) + "`"
                yield _paragraph(block.label)
                yield f"{fence}sh\n{plain_lines(block.text)}\n{fence}"
            case doc.Badge():
                verdict = _bold(f"Verdict: {table_parts.cell_text(block)}")
                yield f"{verdict} · {escape(block.note)}" if block.note else verdict
            case doc.Tally():
                yield "\n".join(
                    f"- **{len(count.links)} {_cell(count.badge)}.** {escape(count.meaning)} "
                    + " ".join(map(_cell, count.links))
                    for count in block.counts
                )
            case doc.Card():
                yield f"**{_cell(block.link)}**: {_cell(block.badge)}" if block.link else ""
                yield _paragraph(block.text)
                yield "\n".join(
                    f"- {_bold(side.label + '.')} {escape(side.text)}"
                    + "".join(f"\n  - {_paragraph(f'{what}: {value}')}" for what, value in side.evidence)
                    for side in block.sides
                )
            case doc.Gallery():
                yield "\n".join(f"- {_cell(link)}" for link, _ in block.items)
            case doc.Table():
                yield table_markdown(block).rstrip()
            case doc.Figure():
                yield _bold(block.title)
                yield f"![{escape(block.title)}](figures/{quote(stems[id(block)])}.svg)"
                yield _paragraph(block.caption)
