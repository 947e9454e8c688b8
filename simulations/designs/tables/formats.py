"""A file's cells as stored: delimited text, which may be compressed, an Excel sheet or Parquet."""

import base64
import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
lazy import openpyxl

from .cells import NUMBER, RawTable, Reading, check_matrix, check_size, fold, tidy
from .problems import Problem, listed

TEXT = (".csv", ".tsv", ".txt", ".data", ".dat")
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": None}
EXCEL, PARQUET = (".xlsx", ".xlsm"), (".parquet", ".pq")
DAMAGED = (OSError, EOFError, pa.ArrowException, pd.errors.ParserError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)
SEPARATORS = "\t;|, "  # in order of preference; a space stands for any run of spaces and tabs
HEAD_ROWS = 100  # how far down a header is looked for


@dataclass(frozen=True)
class Grid:
    """Rows of text, indexed by line number, each padded from its own number of cells, `widths`."""

    cells: pd.DataFrame
    widths: np.ndarray
    sep: str | None = None
    quoted_header: bool = False

    def head(self) -> dict[int, list[str]]:
        """The first rows that are not blank, by position."""
        rows = zip(self.cells[:HEAD_ROWS].to_numpy(), self.widths, strict=False)
        return {i: [tidy(cell) for cell in row[:width]] for i, (row, width) in enumerate(rows) if tidy("".join(row))}


def read_cells(path: Path, reading: Reading) -> Grid | RawTable:
    """Only Parquet knows its columns' names."""
    if not path.is_file():
        raise Problem(f"{'is a folder' if path.is_dir() else 'no such file'}. Set design.path to a file.")
    check_size(path.stat().st_size, "the file is", "Set design.path to a sample of its rows.")
    suffix, known = path.suffix.lower(), (*TEXT, *COMPRESSED, *EXCEL, *PARQUET)
    if suffix not in known:
        raise Problem(f"design.path must end in one of {', '.join(known)}. Save the table as CSV or Parquet.")
    if reading.sheet is not None and suffix not in EXCEL:
        raise Problem("is not an Excel workbook, so design.sheet does not apply.", sheet=None)
    try:
        if suffix in PARQUET:
            return _parquet(path, reading)
        return _excel(path, reading) if suffix in EXCEL else _delimited(_text(path, reading.encoding), reading)
    except DAMAGED as error:
        raise Problem(f"cannot be read ({error}). Check design.path.") from None


def _open(path: Path) -> Any:
    if path.stem.lower().endswith(".tar"):
        raise Problem("is a tar archive. Unpack it, and set design.path to the table.")
    if path.suffix.lower() != ".zip":
        return COMPRESSED.get(path.suffix.lower(), open)(path, "rb")
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
        if len(names) != 1 or names[0].lower().endswith((*EXCEL, *PARQUET)):
            raise Problem(f"holds {len(names)} files ({listed(names)}). Unpack it, and set design.path to the table.")
        return archive.open(names[0])


def _text(path: Path, encoding: str) -> str:
    advice = "Set design.encoding to the file's encoding, such as cp1252 or utf-16, or save it as CSV in UTF-8."
    try:
        with io.TextIOWrapper(_open(path), encoding) as file:
            parts = []
            while part := file.read(2**24):
                parts.append(part)
                check_size(sum(map(len, parts)), "its text is at least", "Set design.path to a sample of its rows.")
    except LookupError:
        raise Problem(f"design.encoding={encoding} is not a known text encoding. {advice}") from None
    except UnicodeError as error:
        raise Problem(f"is not {encoding} text ({error}). {advice}") from None
    if "\0" in (text := "".join(parts)):
        raise Problem(f"is not {encoding} text (it holds zero bytes). {advice}")
    return text.removeprefix("\ufeff")


def _delimited(text: str, reading: Reading) -> Grid:
    text = "".join(text.split("\n", reading.skip_rows)[reading.skip_rows :])
    head = "\n".join(text.split("\n", HEAD_ROWS)[:HEAD_ROWS])
    sep = "\t" if reading.sep in ("tab", r"\t") else reading.sep
    return _split(text, sep or max(SEPARATORS, key=lambda mark: _fit(head, mark, reading)), reading.skip_rows)


def _fit(head: str, sep: str, reading: Reading) -> tuple[bool, int]:
    """Whether a separator sets the target's name apart, and how many rows it gives one width."""
    if sep == " " and len(re.findall(r"[,;|] ", head)) > head.count("\n") / 2:
        return False, -1
    if sep == "," and re.search(r"\d,\d+ +\S", head) and not re.search(r"\D,|,\D", head):  # decimal commas, then
        return False, -1
    for text in (head, head.replace('"', "")):  # a quote may be a title's, or be closed below these rows
        with suppress(Problem):
            rows = [row for row in _split(text, sep, 0).head().values() if len(row) > 1]
            named = not reading.target.isdecimal() and any(fold(reading.target) in map(fold, row) for row in rows)
            return named, max(Counter(map(len, rows)).values(), default=0)
    return False, 0


def _split(text: str, sep: str, skipped: int) -> Grid:
    """pandas splits the cells. It gives neither a row's line nor its width, so those are counted beside it."""
    text = text.rstrip("\n")
    if not text.strip():
        raise Problem("is empty. Check design.path and design.skip_rows.")
    if sep == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    mark, bare = re.escape(sep), text
    if '"' in text:
        quoted = rf'(?<![^{mark}\n]) *"(?:(?:[^"\n]|"")*+"|(?:[^"]|"")*+"(?= *(?![^{mark}\n])))'
        bare = re.sub(quoted, lambda cell: "q" + "\0" * cell[0].count("\n"), text)
    rows = bare.split("\n")
    lines = skipped + 1 + np.cumsum([0, *(1 + row.count("\0") for row in rows[:-1])])
    if '"' in bare and (stray := re.search(rf'(?<![^{mark}\n]) *"', bare)):
        line = lines[bare.count("\n", 0, stray.start())]
        raise Problem(f"line {line} opens a quote that is not closed at the end of its cell. Correct the line.")
    widths = np.array([row.count(sep) + 1 for row in rows])
    check_size(4 * len(rows) * widths.max(), "its cells take", "Set design.path to a smaller table.")
    full = sep.join(map(str, range(widths.max())))
    how = {"dtype": "string[pyarrow]", "na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}
    cells = pd.read_csv(io.BytesIO(f"{full}\n{text}\n".encode()), sep=sep, index_col=False, **how)
    return Grid(cells.set_axis(lines), widths, sep, bool(re.match(r'\s*.*"\n"', text)))


def _excel(path: Path, reading: Reading) -> Grid:
    try:
        book = _workbook(path)
        sheets = pd.read_excel(book, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    except Exception as error:  # openpyxl has no error class for a damaged workbook
        raise Problem(f"cannot be read as a workbook ({error}). Save the table as CSV.") from None
    filled = [name for name, sheet in sheets.items() if not sheet.empty]
    if not filled:
        raise Problem("is empty. Check design.path.")
    chosen = [name for name in filled if reading.sheet is None or fold(name) == fold(reading.sheet)]
    if len(chosen) != 1:
        heads = {name: map(fold, map(str, sheets[name][:HEAD_ROWS].to_numpy().flat)) for name in filled}
        likely = max(filled, key=lambda name: (fold(reading.target) in heads[name], sheets[name].size))
        fault = "has several sheets" if chosen else f"design.sheet={reading.sheet!r} names no sheet with data"
        raise Problem(f"{fault}. Set design.sheet to one of {', '.join(map(repr, filled))}.", sheet=likely)
    _check_formulas(path, book[chosen[0]])
    cells = sheets[chosen[0]][reading.skip_rows :].map(str).astype("string[pyarrow]")
    widths = np.full(len(cells), cells.shape[1])
    last = [cell for cell in cells.iloc[-1] if cell] if len(cells) else []
    if len(last) == 1 < cells.shape[1] - 1 and not re.fullmatch(NUMBER, last[0]):  # a note below the table
        widths[-1] = cells.iloc[-1].tolist().index(last[0]) + 1
    return Grid(cells.set_axis(cells.index + 1), widths)


def _workbook(path: Path) -> Any:
    """A cell that is merged down several rows has its value in each."""
    book = openpyxl.load_workbook(path, data_only=True)
    for sheet in book.worksheets:
        for span in [span for span in sheet.merged_cells.ranges if span.min_col == span.max_col]:
            value = sheet.cell(span.min_row, span.min_col).value
            sheet.unmerge_cells(str(span))
            for row in range(span.min_row, span.max_row + 1):
                sheet.cell(row, span.min_col).value = value
    return book


def _check_formulas(path: Path, values: Any) -> None:
    """A program that writes formulas does not work them out."""
    with closing(openpyxl.load_workbook(path, read_only=True)) as book:
        formulas = [cell.coordinate for row in book[values.title].iter_rows() for cell in row if cell.data_type == "f"]
    if formulas and all(values[place].value is None for place in formulas):
        raise Problem(f"the formula in {formulas[0]} has no value yet. Open the workbook in a spreadsheet and save it.")


def _parquet(path: Path, reading: Reading) -> RawTable:
    with pyarrow.parquet.ParquetFile(path) as file:
        check_matrix(file.metadata.num_rows, file.metadata.num_columns, "Set design.path to a smaller table.")
        table = file.read()
        arrow = (file.metadata.metadata or {}).get(b"ARROW:schema")
    written = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(arrow))) if arrow else table.schema
    metadata = table.schema.pandas_metadata or {}
    stored, wanted = metadata.get("index_columns", []), {fold(reading.target), fold(reading.group or reading.target)}
    index = [name for name in table.column_names if name in stored and fold(name) not in wanted]
    table = table.drop_columns(index)
    notes = [f"Left out the stored pandas index ({', '.join(index)})."] if index else []
    # Parquet gives a categorical of numbers back as plain numbers; only the writer's metadata recalls it.
    marked = {entry.get("field_name") for entry in metadata.get("columns", []) if entry["pandas_type"] == "categorical"}
    categories = [
        tidy(field.name)
        for field in written
        if (field.name in marked or pa.types.is_dictionary(field.type))
        and pa.types.is_primitive(getattr(field.type, "value_type", field.type))
    ]
    names = [tidy(name) for name in table.column_names]
    return RawTable(names, table.columns, np.arange(len(table)) + 1, None, notes, categories)
