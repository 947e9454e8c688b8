"""A document as a folder of files."""

from importlib import import_module
from itertools import count
from pathlib import Path

from shrinklab.reports.model.document import Document, Figure, Table, walk
from shrinklab.reports.model.text import slug

from .html import File, page_html
from .latex import table_latex
from .markdown import document_markdown, table_markdown
from .pages import pages
from .spreadsheet import table_csv
lazy from .paper import figure_pdf
lazy from .svg import draw_figure


def load_drawing() -> None:
    """Import matplotlib now, while there is time to spare."""
    import_module(".paper", __package__)


def write_document(document: Document, folder: Path) -> None:
    """Write its pages, report.md, figures/NAME.{svg,pdf} and tables/NAME.{csv,md,tex}: the same bytes every time."""
    tables = [block for block in walk(document.blocks) if isinstance(block, Table)]
    figures = [block for block in walk(document.blocks) if isinstance(block, Figure)]
    stems = _stems(tables) | _stems(figures)
    files = {id(table): _table_files(table, stems[id(table)]) for table in tables}
    drawings = {}
    for figure in figures:
        stem, drawings[id(figure)] = stems[id(figure)], draw_figure(figure)
        files[id(figure)] = [File(f"figures/{stem}.svg", drawings[id(figure)].svg.encode())]
        if figure.has_pdf and (pdf := figure_pdf(figure)):
            files[id(figure)].append(File(f"figures/{stem}.pdf", pdf))
    for file in (file for some in files.values() for file in some):
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_bytes(file.content)
    write_text(folder / "report.md", document_markdown(document, stems))
    for page in pages(document):
        write_text(folder / page.file, page_html(document, page, files, drawings))


def _table_files(table: Table, stem: str) -> list[File]:
    texts = {"csv": table_csv(table), "md": table_markdown(table), "tex": table_latex(table)}
    return [File(f"tables/{stem}.{suffix}", text.encode()) for suffix, text in texts.items()]


def write_text(path: Path, text: str) -> None:
    """As UTF-8 with Unix line ends, making the folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def _stems(blocks: list[Table] | list[Figure]) -> dict[int, str]:
    """A safe file stem for each block, by its `id`. Names that would share one are numbered."""
    stems: dict[int, str] = {}
    for block in blocks:
        name = slug(block.name)
        numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
        stems.setdefault(id(block), next(stem for stem in numbered if stem not in stems.values()))
    return stems
