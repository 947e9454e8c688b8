"""Tables and prose as LaTeX, to `\\input` into a document that loads booktabs and nothing else."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from shrinklab.reports.model.document import Cell, Estimate, Paragraph, Section, Table
from shrinklab.reports.model.text import plain

from . import table_parts
from .table_parts import Row, cell_text

_PAGE_LINES = 45
_PAGE_CHARACTERS = 112
_LONGEST_TEXT = 40

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma "
    "ςvarsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_OPERATORS = (
    "±pm ×times ÷div ·cdot ≤leq ≥geq ≠neq ≈approx ≻succ ≺prec ∝propto ∞infty →rightarrow ←leftarrow ↦mapsto √surd "
    "∈in ⊂subset ⊆subseteq ⊇supseteq ∑Sigma ∂partial ∇nabla ‖Vert ℓell †dagger ‡ddagger ′prime"
)
_SYMBOLS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{entry[0]: f"$\\{entry[1:]}$" for entry in f"{_GREEK} {_OPERATORS}".split()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
    "°": r"$^\circ$",
    "⁄": "/",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_LETTER = re.compile(f"[{''.join(entry[0] for entry in _GREEK.split())}]\u0302|.")
"""One character, or a Greek letter with its hat."""


def escape(text: str) -> str:
    """LaTeX that prints the text as it is."""
    text = unicodedata.normalize("NFC", plain(text))
    return "".join(map(_character, _LETTER.findall(re.sub("-(?=-)", "-\0", text)))).replace("\0", "{}")


@cache
def _character(character: str) -> str:
    if len(character) == 2:
        return rf"$\hat{{{_SYMBOLS[character[0]].strip('$')}}}$"
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    parts, form = unicodedata.normalize("NFKD", character), unicodedata.decomposition(character)
    if len(parts) == 2 and parts[0].isascii() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if parts != character and all(part.isascii() or part in _SYMBOLS for part in parts):
        script = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(form.split()[0], "")
        return f"{script}{{{escape(parts)}}}"
    # XeLaTeX and LuaLaTeX get the character itself. pdfLaTeX has no glyph for it, and shows its code point.
    return rf"\ifdefined\Umathchar {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def section_latex(section: Section, level: int = 0) -> str:
    """A section of paragraphs, tables and subsections."""
    parts = [rf"\{'sub' * min(level, 2)}section{{{escape(section.title)}}}"]
    for block in section.blocks:
        match block:
            case Section():
                parts.append(section_latex(block, level + 1).rstrip())
            case Table():
                parts.append(table_latex(block).rstrip())
            case Paragraph():
                parts.append(escape(block.text))
    return "\n\n".join(parts) + "\n"


def table_latex(table: Table) -> str:
    """One float, or several when the table is wider or longer than a page."""
    numeric = table_parts.numeric_columns(table)
    widths = [
        max([len(cell_text(row[column])) for row in table.rows] + [len(heading)])
        for column, heading in enumerate(table.columns)
    ]
    formats = [
        "r" if right else "l" if width <= _LONGEST_TEXT else r"p{0.46\linewidth}"
        for right, width in zip(numeric, widths, strict=True)
    ]
    parts = table_parts.split_columns(table, [min(width, _LONGEST_TEXT) + 2 for width in widths], _PAGE_CHARACTERS)
    pages = [(part, page) for part in parts for page in _pages(table, part)]
    notes = escape(table_parts.notes(table))
    lines = [r"% Needs \usepackage{booktabs}."]
    for number, (columns, rows) in enumerate(pages):
        if number % 10 == 9:  # LaTeX holds only so many floats
            lines.append(r"\clearpage")
        lines += [r"\begin{table}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"]
        lines += [rf"\caption{{{escape(table.title)}{' (continued)' if number else ''}}}", r"\smallskip"]
        lines += [r"\makebox[\linewidth]{%"]  # a wide table stays centred
        lines += [rf"\begin{{tabular}}{{{''.join(formats[column] for column in columns)}}}"]
        lines += [*_grid(table, rows, columns), r"\end{tabular}}"]
        if notes:
            lines.append(rf"\par\smallskip {notes}")
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _pages(table: Table, columns: Sequence[int]) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    used = 0
    for heading, run in table_parts.row_runs(table, table_parts.filled_rows(table, table.rows, columns)):
        used += 2 if heading else 0
        for row in run:
            height = 1 + max((len(cell_text(row[column])) for column in columns), default=0) // _LONGEST_TEXT
            if used + height > _PAGE_LINES and pages[-1]:
                pages.append([])
                used = 0
            pages[-1].append(row)
            used += height
    return pages


def _grid(table: Table, rows: Sequence[Row], columns: Sequence[int]) -> Iterator[str]:
    yield r"\toprule"
    if spans := table_parts.span_runs(table, columns):
        yield " & ".join(rf"\multicolumn{{{count}}}{{c}}{{{escape(span)}}}" for span, count in spans) + r" \\"
        last = 0
        for span, count in spans:
            last += count
            if span:
                yield rf"\cmidrule(lr){{{last - count + 1}-{last}}}"
    yield " & ".join(escape(table.columns[column]) for column in columns) + r" \\"
    for heading, run in table_parts.row_runs(table, rows):
        yield r"\midrule"
        if heading:
            form = "l" if len(heading) <= 2 * _LONGEST_TEXT else r"p{\linewidth}"
            yield rf"\multicolumn{{{len(columns)}}}{{{form}}}{{\textit{{{escape(heading)}}}}} \\"
        yield from (" & ".join(_cell(row[column]) for column in columns) + r" \\" for row in run)
    yield r"\bottomrule"


def _cell(cell: Cell) -> str:
    text = cell_text(cell)
    if isinstance(cell, Estimate | int | float):
        text = text.replace("-", "−")
    return rf"\textbf{{{escape(text)}}}" if table_parts.is_tied(cell) else escape(text)
