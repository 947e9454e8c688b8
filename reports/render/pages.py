"""How a document is divided among HTML files."""

from collections.abc import Mapping
from dataclasses import dataclass

from shrinklab.reports.model.document import Block, Document, Section, walk
from shrinklab.reports.model.text import slug

INDEX, WHOLE = "index.html", "whole.html"


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    blocks: tuple[Block, ...]
    elsewhere: Mapping[str, str]
    """The file of each anchor that is not on this page."""
    previous: tuple[str, str] | None = None
    next: tuple[str, str] | None = None
    """A file and its title."""

    def address(self, anchor: str) -> str:
        return f"{self.elsewhere.get(slug(anchor), '')}#{slug(anchor)}"


def pages(document: Document) -> list[Page]:
    """The index, a page for each section that asks for one, and then, if any does, all of them as one."""
    apart = [block for block in document.blocks if isinstance(block, Section) and block.is_page]
    if not apart:
        return [Page(INDEX, document.title, document.blocks, {})]
    rest = tuple(block for block in document.blocks if not any(block is section for section in apart))
    parts = [(INDEX, "Overview", rest), *((f"section-{slug(one.anchor)}.html", one.title, (one,)) for one in apart)]
    files = {slug(one.anchor): file for file, _, blocks in parts for one in walk(blocks) if isinstance(one, Section)}
    found = []
    for place, (file, title, blocks) in enumerate(parts):
        previous, following = (parts[at][:2] if 0 <= at < len(parts) else None for at in (place - 1, place + 1))
        elsewhere = {anchor: other for anchor, other in files.items() if other != file}
        found.append(Page(file, title, blocks, elsewhere, previous, following))
    return [*found, Page(WHOLE, document.title, document.blocks, {})]
