"""Read a user's CSV or Parquet file: find its header, rows and cells, which `table_columns` turns into arrays."""

import base64
import csv
import difflib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from .table_columns import (
    MISSING_NUMBERS,
    Notation,
    RawTable,
    Roles,
    Table,
    Task,
    all_match,
    check_matrix,
    check_size,
    fold,
    is_among,
    is_blank,
    listed,
    make_table,
    setting,
    tidy,
)
from .table_splits import Copies
from .table_totals import LABEL, LONE_LABEL, PLAIN_LABEL, Totals

__all__ = ["Table", "read_table"]

SEPARATORS = ",;\t|"
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
PARQUET_SUFFIXES = (".parquet", ".pq")
HEAD_ROWS, HEAD_BYTES = 100, 10**6  # how far down a header is looked for
NUMBER = r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?"
NO_HEADER = "If the file has no header, set design.header=false, which names the columns 1, 2, …"


def read_table(
    path: Path,
    target: str,
    *,
    sep: str | None = None,
    decimal: str = ".",
    thousands: str | None = None,
    skip_rows: int = 0,
    encoding: str = "utf-8",
    drop: Sequence[str] = (),
    text: Sequence[str] = (),
    task: Task = "auto",
    header: bool | None = None,
    group: str | None = None,
    keep: Sequence[str] = (),
    totals: Totals = "auto",
    copies: Copies = "auto",
) -> Table:
    """Read the file at `path`, with the column `target` as y and the others as X.

    `sep` is found from the header unless given, and `skip_rows` counts the lines above the header. The columns in
    `drop` are left out; those in `text` are labels whatever they look like, and only their empty cells are missing.
    Those in `keep` are features even if they look like identifiers, and `group` labels rows that belong together.
    Unless `header` says whether there is one, a first row that looks like data is refused.
    Every problem is a ValueError that names its cause and the `design.` key to set.
    """
    try:
        notation = Notation(decimal, thousands or None)
        if task not in get_args(Task):
            raise ValueError(f"design.task={task} must be one of {', '.join(get_args(Task))}.")
        if not path.is_file():
            raise ValueError(f"{'is a folder' if path.is_dir() else 'no such file'}. Set design.path to a file.")
        check_size(path.stat().st_size, "the file is", "Set design.path to a sample of its rows.")
        if path.suffix.lower() in PARQUET_SUFFIXES:
            cells = _parquet_cells(path, [target, group or target])
        elif path.suffix.lower() in TEXT_SUFFIXES:
            cells = _csv_cells(_utf8(path, encoding), target, sep, skip_rows, header)
        else:
            kinds = ", ".join(TEXT_SUFFIXES + PARQUET_SUFFIXES)
            raise ValueError(f"design.path must end in one of {kinds}. Save the table as CSV or Parquet.")
        target = _resolve(target, cells.names, "design.target")
        text = [_resolve(name, cells.names, "design.text") for name in text]
        drop = [_resolve(name, cells.names, "design.drop") for name in drop]
        if target in drop:
            raise ValueError(f"design.drop holds the target, {target!r}. Take it out, or change design.target.")
        keep = [_resolve(name, cells.names, "design.keep") for name in keep]
        if group is not None:
            group = _resolve(group, cells.names, "design.group")
            if group == target:
                raise ValueError(f"design.group is the target, {target!r}. Name the column that links the rows.")
            drop = [name for name in drop if name != group]
        roles = Roles(target, group, text, keep, task, totals, copies)
        return make_table(_data_columns(_data_rows(cells, drop, roles), roles), notation, roles)
    except (OSError, pa.ArrowException, csv.Error) as error:
        raise ValueError(f"{path}: cannot be read ({error}). Check design.path.") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _resolve(name: str, names: Sequence[str], key: str, advice: str = "") -> str:
    """The column that the user means by `name`: the exact match, else the only match in another letter case."""
    matches = {other for other in names if other and fold(other) == fold(name)}
    if tidy(name) in matches or len(matches) == 1:
        return tidy(name) if len(matches) > 1 else matches.pop()
    folded = {fold(other): other for other in names if other}
    nearest = difflib.get_close_matches(fold(name), folded, n=1, cutoff=0.5)
    guess = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    raise ValueError(f"{key} names no column: {name!r}.{guess} The columns are {listed(names)}.{advice}")


def _parquet_cells(path: Path, wanted: Sequence[str]) -> RawTable:
    with pyarrow.parquet.ParquetFile(path) as file:
        check_matrix(file.metadata.num_rows, file.metadata.num_columns, "Set design.path to a smaller table.")
        table = file.read()
        arrow = (file.metadata.metadata or {}).get(b"ARROW:schema")
    written = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(arrow))) if arrow else table.schema
    metadata = table.schema.pandas_metadata or {}
    stored = metadata.get("index_columns", [])
    index = [name for name in table.column_names if name in stored and fold(name) not in map(fold, wanted)]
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


def _utf8(path: Path, encoding: str) -> bytes:
    """The file's text in UTF-8, with plain line ends and no byte-order mark."""
    advice = "Set design.encoding to the file's encoding, such as cp1252 or utf-16, or save it as CSV in UTF-8."
    try:
        data = path.read_text(encoding).removeprefix("\ufeff").encode()
    except LookupError:
        raise ValueError(f"design.encoding={encoding} is not a known text encoding. {advice}") from None
    except UnicodeError as error:
        raise ValueError(f"is not {encoding} text ({error}). {advice}") from None
    if b"\0" in data:
        raise ValueError(f"is not {encoding} text (it holds zero bytes). {advice}")
    return data


def _length(data: bytes, lines: int) -> int:
    return sum(map(len, islice(io.BytesIO(data), min(lines, len(data)))))


def _records(lines: Iterable[bytes], sep: str, skipped: int) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, last line and cells of each row that is not blank."""
    reader = csv.reader(map(bytes.decode, lines), delimiter=sep, skipinitialspace=True)
    first = skipped + 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield first, skipped + reader.line_num, row
            first = skipped + reader.line_num + 1
    except csv.Error:
        raise _open_quote(first) from None


def _open_quote(line: int) -> ValueError:
    return ValueError(f"line {line} opens a quote that is not closed at the end of its cell. Correct the line.")


def _find_header(
    data: bytes, target: str, sep: str | None, skip_rows: int, header: bool | None
) -> tuple[str, int, list[str]]:
    """The separator, the header's last line and its names. The header is the first row, and names the target."""
    if skip_rows < 0:
        raise ValueError(f"design.skip_rows={skip_rows} must be 0 or more.")
    sep = "\t" if sep in ("tab", r"\t") else sep
    if sep is not None and (len(sep) != 1 or not sep.isascii() or sep in '"\r\n\0'):
        raise ValueError(f"design.sep={sep!r} must be one character, such as \"design.sep=';'\", or tab.")
    file = io.BytesIO(data)
    file.seek(_length(data, skip_rows))
    head = file.readlines(HEAD_BYTES)[:HEAD_ROWS]
    found = []
    for mark in sep or SEPARATORS:
        with suppress(ValueError):  # under the wrong separator a long line is one oversized cell
            for place, (first, last, row) in enumerate(_records(head, mark, skip_rows)):
                names = [tidy(cell) for cell in row]
                width = sum(map(bool, names))
                named = header is not False and width > 1 and fold(target) in map(fold, names)
                # The widest row wins. The first is allowed one cell, for an unnamed row index or a mistyped target.
                rank = (named, width + (place == 0 and not (named and names[0])), -first)
                found.append((rank, mark, place, first, last, names))
    if not found:
        raise ValueError("is empty, or starts with no header. Check design.path, design.skip_rows and design.sep.")
    (named, _, _), mark, place, first, last, names = max(found, key=lambda candidate: candidate[0])
    if len(names) == 1:
        raise ValueError(
            f"line {first} is a single column, {names[0][:60]!r}, and a table needs features beside its target. "
            "If it holds several, set design.sep to what separates them, as in \"design.sep=' '\"."
        )
    rows: list[list[str]] = []
    with suppress(ValueError):
        rows.extend([tidy(cell) for cell in row] for _, _, row in _records(head, mark, skip_rows))
    if header is False:
        width = max((j + 1 for row in rows for j, cell in enumerate(row) if cell), default=len(names))
        return mark, skip_rows, [str(j + 1) for j in range(min(width, len(rows[0])))]
    if header is None and _looks_like_data(rows[0], rows[1:]):
        raise ValueError(
            f"its first row, {mark.join(rows[0])[:60]!r}, looks like data. {NO_HEADER}; "
            "if these are the columns' names, set design.header=true."
        )
    if not named:
        advice = f" Line {first} is taken as the header; see design.skip_rows. {NO_HEADER}"
        _resolve(target, names, "design.target", advice)
    if place:
        raise ValueError(f"the header is on line {first}, below other text. Set design.skip_rows={first - 1}.")
    return mark, last, names


def _looks_like_data(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row has numbers wherever the rows below it do or, among labels alone, mostly recurs in them."""
    below = [row for row in below if len(row) == len(first) and row != first]
    numbers, labels = [], []
    for cell, *others in zip(first, *below, strict=True):
        filled = [other for other in others if other.lower() not in MISSING_NUMBERS]
        if filled and cell.lower() not in MISSING_NUMBERS:
            if all(re.fullmatch(NUMBER, other) for other in filled):
                numbers.append(bool(re.fullmatch(NUMBER, cell)))
            else:
                labels.append(cell in filled)
    return all(numbers) if numbers else sum(labels) > len(labels) / 2


def _csv_cells(data: bytes, target: str, sep: str | None, skip_rows: int, header: bool | None) -> RawTable:
    sep, header_end, names = _find_header(data, target, sep, skip_rows, header)
    start = _length(data, header_end)
    body = data[start:]
    # R's write.table quotes the header, and starts each row with a quoted name for which the header has no cell.
    _, _, row = next(_records(io.BytesIO(body), sep, header_end), (0, 0, []))
    row_names = header is not False and data.startswith(b'"\n"', start - 2)
    if row_names and len(row) == len(names) + 1 and row[-1].strip() and names[0]:
        names = ["", *names]
    columns, lines = _split_regular(body, sep, len(names)) or _split_any(body, sep, names, header_end)
    return RawTable(names[: len(columns)], columns, lines + header_end, sep, [])


def _split_regular(body: bytes, sep: str, width: int) -> tuple[list[pa.ChunkedArray], np.ndarray] | None:
    """Split quickly where every line is one full row; None where that does not hold."""
    if sep == " " or (b'"' in body and (b' "' in body or body.count(b'"') % 2)):
        return None
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=sep, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    count = body.count(b"\n") + (not body.endswith(b"\n"))
    return (table.columns, np.arange(count) + 1) if len(table) == count else None


def _split_any(body: bytes, sep: str, names: list[str], skipped: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """Split row by row, allowing cells of several lines and spare separators, and name any row that does not fit."""
    width = max(j for j, name in enumerate(names) if name) + 1
    source = body.splitlines(keepends=True)
    closed = re.compile(rf'(?: *"(?:[^"]|"")*+" *|(?! *")[^{re.escape(sep)}\n]*)(?:{re.escape(sep)}|\n|\Z)')
    lines = []

    def rows() -> Iterator[list[str]]:
        for first, last, row in _records(source, sep, skipped):
            if last > first and closed.sub("", b"".join(source[first - skipped - 1 : last - skipped]).decode()):
                raise _open_quote(first)
            if len(row) < width or any(map(str.strip, row[width:])):
                raise ValueError(
                    f"line {first} has {len(row)} cell(s) but the header has {width}: {sep.join(row)[:60]!r}. Remove "
                    f"it if it is a note, quote any cell that holds {sep!r}, or check design.sep and design.skip_rows."
                )
            lines.append(first - skipped)
            yield row

    table = pa.array(rows(), pa.list_(pa.string()))
    return [pc.list_element(table, j) for j in range(width)], np.array(lines, dtype=np.int64)


def _plain(name: str, column: pa.ChunkedArray, as_text: bool = False) -> pa.Array:
    """A stored column as float64 with NaN for missing, or as trimmed text with '' for missing."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    try:
        if not as_text and (pa.types.is_integer(kind) or pa.types.is_float64(kind)):
            return column.cast(pa.float64(), safe=False).fill_null(np.nan)
        # Narrow floats and decimals go through their digits, to get the value that a CSV of them gives.
        column = column.cast(pa.large_string())
    except pa.ArrowException:
        raise ValueError(f"column {name!r} holds {kind}, not numbers or text. Set {setting('drop', name)}.") from None
    if not as_text and (pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return column.cast(pa.float64()).fill_null(np.nan)
    return pc.utf8_trim_whitespace(column.fill_null(""))


def _summary_labels(cells: RawTable, rows: np.ndarray) -> tuple[dict[int, bool], np.ndarray]:
    """`RawTable.labelled`, from dropped columns too, and a mask of the rows that a label alone shows to be summaries.

    Such a label stands in a column of numbers, or only at the start of the last row.
    """
    labelled: dict[int, bool] = {}
    sure = np.zeros(len(cells.lines), dtype=bool)
    for j, stored in enumerate(cells.columns):
        if getattr(stored.type, "value_type", stored.type) not in (pa.string(), pa.large_string()):
            continue
        if pa.types.is_nested(stored.type):
            continue
        column = pc.utf8_lower(_plain("", stored).take(rows))
        worded = np.flatnonzero(pc.match_substring_regex(column, f"^({LABEL})$"))
        if not len(worded):
            continue
        numeric = np.asarray(pc.match_substring_regex(column, f"^({NUMBER})$"))
        among_numbers = numeric.sum() > len(worded) == (~numeric & ~is_among(column, MISSING_NUMBERS)).sum()
        words = column.take(worded).to_pylist()
        counts = Counter(words)
        for row, word in zip(rows[worded], words, strict=True):
            lone = counts[word] == 1
            plain = bool(re.fullmatch(PLAIN_LABEL, word) or (lone and re.fullmatch(LONE_LABEL, word)))
            line = int(cells.lines[row])
            labelled[line] = plain or labelled.get(line, False)
            sure[row] |= j == 0 and (among_numbers or (plain and lone and row == rows[-1] != rows[0]))
    return labelled, sure


def _data_rows(cells: RawTable, drop: Sequence[str], roles: Roles) -> RawTable:
    """The columns not in `drop`, without blank rows, repeats of the header, and rows plainly labelled as totals."""
    names = [name for name in cells.names if name not in drop]
    columns = [
        _plain(name, column, name == roles.group)
        for name, column in zip(cells.names, cells.columns, strict=True)
        if name not in drop
    ]
    headed = cells.sep and not all(map(str.isdecimal, names))  # a row 1, 2, 3 may be data
    blank, header = np.ones((2, len(cells.lines)), dtype=bool)
    for name, column in zip(names, columns, strict=True):
        blank &= is_blank(column) if blank.any() else False
        header &= is_among(column, [name.lower(), f"\ufeff{name.lower()}"]) if headed and header.any() else False
    rows = np.flatnonzero(~blank & ~header)
    if not len(rows):
        raise ValueError("has a header but no rows. Check design.path and design.skip_rows.")
    notes = list(cells.notes)
    if header.any():
        notes.append(f"Left out {header.sum()} repeat(s) of the header, the first on {cells.place(header.argmax())}.")
    labelled, summaries = _summary_labels(cells, rows)
    if summaries.any() and roles.totals != "keep":
        notes.append(f"Left out {cells.places(summaries)}, labelled as a summary of other rows. See design.totals.")
        rows = rows[~summaries[rows]]
    if len(rows) < len(cells.lines):
        columns = [column.take(rows) for column in columns]
    return replace(cells, names=names, columns=columns, lines=cells.lines[rows], notes=notes, labelled=labelled)


def _data_columns(cells: RawTable, roles: Roles) -> RawTable:
    """The cells without empty columns and an unnamed row index."""
    kept: dict[str, pa.Array] = {}
    for name, column in zip(cells.names, cells.columns, strict=True):
        blank = is_blank(column)
        if blank.all() and name not in (roles.target, roles.group):
            cells.notes.extend([f"Left out column {name!r}, which is empty."] if name else [])
        elif name in ("", "Unnamed: 0") and name not in (roles.target, roles.group) and not kept and _is_index(column):
            cells.notes.append("Left out an unnamed first column, taken as the row index.")
        elif not name:
            row = blank.argmin()
            raise ValueError(
                f"{cells.place(row)} has {str(column[row])!r} in a column with no name. "
                "Name the column in the header or remove it, or check design.skip_rows."
            )
        elif name in kept:
            raise ValueError(f"two columns are called {name!r}. Rename one, or set {setting('drop', name)} for both.")
        else:
            kept[name] = column
    return replace(cells, names=list(kept), columns=list(kept.values()))


def _is_index(column: pa.Array) -> bool:
    """Row labels are whole numbers, or names that do not repeat."""
    labels = column.cast(pa.string())
    if all_match(labels, r"\d+"):
        return True
    return len(labels.unique()) == len(labels) and not all_match(labels, r"[-+\d.,eE]*[.,][-+\deE]*|-?\d*")
