"""Turn a table's cells into arrays: decide which columns are numbers and which are labels, and drop missing rows."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table_identifiers import judge_column, missing_code, restates
from .table_splits import Copies, find_copies, joined, patterns
from .table_totals import Totals, find_totals

Task = Literal["auto", "regression", "classes"]

MAX_BYTES = 2 * 10**9
MISSING_LABELS = ("", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "null", "\\n", "?")
MISSING_NUMBERS = (*MISSING_LABELS, "none", "nil", "missing", "-nan", ".", "..", "-", "--", "–", "—")
# A number in any dress: with a currency, a unit, brackets or foreign marks. Ordinals such as 1st are labels.
NUMBER_LIKE = re.compile(r"(?!\d+(st|nd|rd|th)$)(\W?([A-Z]{3} |[A-Z]{1,2}\$|kr))?\W*\d[\d\s.,'’_eE+−/-]*\D{0,8}$")
DATE_LIKE = re.compile(
    r"\d{4}[-/]\d\d?\b|\d{1,4}([-/.])\d\d?\1\d\d(\d\d)?\b|\d\d?:\d\d"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d\d?(\d\d|, \d{4})?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Table:
    """A data set. `y` holds codes into `classes`, or the values if there are none; `notes` are for the user.

    Rows that share a number in `groups` stay on one side of a split. It is None if every row stands alone.
    """

    X: np.ndarray
    y: np.ndarray
    features: tuple[str, ...]
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    groups: np.ndarray | None = None


@dataclass(frozen=True)
class Roles:
    """What the user says of a table's columns and rows, by the `design.` keys of the same names."""

    target: str
    group: str | None
    text: Sequence[str]
    keep: Sequence[str]
    task: Task
    totals: Totals
    copies: Copies


@dataclass(frozen=True)
class RawTable:
    """A file's columns as stored, with each row's line number. `sep` is None for Parquet, which numbers its rows.

    `categories` names the columns stored as categorical. `labelled` has the lines with a word such as "total" or
    "mean", and whether it is unlikely to be data.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    sep: str | None
    notes: list[str]
    categories: Sequence[str] = ()
    labelled: dict[int, bool] = field(default_factory=dict)

    def place(self, row: int | np.integer) -> str:
        return f"{'line' if self.sep else 'row'} {self.lines[row]}"

    def places(self, rows: np.ndarray) -> str:
        return listed([self.place(row) for row in np.flatnonzero(rows)], 6)


@dataclass(frozen=True)
class Notation:
    """How the file writes numbers."""

    decimal: str
    thousands: str | None

    def __post_init__(self) -> None:
        if self.decimal not in (".", ","):
            raise ValueError(f"design.decimal={self.decimal!r} must be a point or a comma: \"design.decimal=','\".")
        if self.thousands not in (None, *",. '’_") or self.thousands == self.decimal:
            raise ValueError(
                f"design.thousands={self.thousands!r} must be a comma, point, space, apostrophe or underscore, "
                f"and differ from design.decimal={self.decimal!r}."
            )

    def parse(self, cells: pa.Array) -> np.ndarray:
        """Each cell's correctly rounded value, or NaN where it is not a number in this notation."""
        whole, point = r"\d+", f"[{self.decimal}]"
        group = r"[ \x{a0}\x{202f}\x{2009}]" if self.thousands == " " else f"[{self.thousands}]"
        if self.thousands:
            whole += rf"|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}}"
        cells = pc.replace_substring(cells, "−", "-")
        number = rf"(?i)^[+-]?((({whole})({point}\d*)?|{point}\d+)(e[+-]?\d+)?|inf|infinity)$"
        cells = pc.if_else(pc.match_substring_regex(cells, number), cells, "nan")
        if self.thousands:
            cells = pc.replace_substring_regex(cells, group, "")
        return np.asarray(pc.replace_substring(cells, self.decimal, ".").cast(pa.float64()))

    def advice(self, cell: str) -> str:
        """What to set or change so that `cell` is read as a number."""
        others = [(decimal, group) for group in (None, *",. '’") for decimal in ".," if decimal != group]
        fits: dict[float, str] = {}
        for decimal, group in others:
            value = Notation(decimal, group).parse(pa.array([cell]))[0]
            keys = [f"\"design.decimal='{decimal}'\""] if decimal != self.decimal else []
            keys += ["\"design.thousands='{}'\"".format(group.replace("'", r"\'"))] if group else []
            if keys and not np.isnan(value):
                fits.setdefault(value, f"{' '.join(keys)} if it means {value:.15g}")
        if fits:
            return f"Set {', or '.join(fits.values())}."
        return "Write it as a plain number, with no unit, currency or percent sign, or empty it if it is missing."


@dataclass(frozen=True)
class Column:
    """Numbers, or codes into the sorted `levels`. NaN marks a missing cell."""

    name: str
    values: np.ndarray
    levels: tuple[str, ...] | None = None

    def on(self, rows: np.ndarray) -> "Column":
        """The column on some complete rows, with only the levels that occur there."""
        if self.levels is None:
            return Column(self.name, self.values[rows])
        used, codes = np.unique(self.values[rows], return_inverse=True)
        return Column(self.name, codes, tuple(self.levels[int(code)] for code in used))


def tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).replace("\ufeff", "").replace("\u200b", "").split())


def fold(label: str) -> str:
    return unicodedata.normalize("NFKC", tidy(label)).casefold()


def check_size(size: int, subject: str, advice: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{subject} {size / 1e9:.1f} GB, over the limit of {MAX_BYTES / 1e9:g} GB. {advice}")


def check_matrix(rows: int, columns: int, advice: str) -> None:
    check_size(8 * rows * columns, f"a matrix of {rows:,} rows and {columns:,} columns takes", advice)


def make_table(cells: RawTable, notation: Notation, roles: Roles) -> Table:
    """Type the columns, leave out what is not data, expand labels to indicators and group the rows."""
    notes = cells.notes
    columns = {
        name: _column(cells, name, stored, notation, roles)
        for name, stored in zip(cells.names, cells.columns, strict=True)
    }
    data = ~_total_rows(cells, list(columns.values()), roles.totals)
    for name in _identifiers(columns, np.flatnonzero(data), roles, notes):
        del columns[name]
    rows = _complete_rows(cells, list(columns.values()), data)
    _check_codes(cells, list(columns.values()), rows, roles)
    y, classes = _outcome(columns.pop(roles.target).on(rows), roles.task, roles.target in roles.text, notes)
    named = columns.pop(roles.group).on(rows).values if roles.group else None
    inputs = [column.on(rows) for column in columns.values()]
    X, features = _expand(inputs, len(rows), roles.text, notes)
    _check_leaks(inputs, y, roles)
    copies = find_copies([column.values for column in inputs], y, roles.copies)
    if copies is not None:
        notes.append(
            f"{len(y) - copies.max() - 1:,} row(s) repeat another row's features, and stay with it in every split "
            "and fold. If they are independent observations, set design.copies=apart."
        )
    return Table(X, y, features, classes, tuple(notes), joined(named, copies))


def listed(items: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(item[:60] for item in items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown


def setting(key: str, name: str) -> str:
    """The override that puts `name` in a list, quoted for a shell and for Hydra."""
    escaped = re.sub(r"(\\*)('|$)", lambda found: 2 * found[1] + (found[2] and r"\'"), name).replace("${", r"\${")
    word = f"design.{key}=[{name}]" if name.isidentifier() and name.isascii() else f"design.{key}=['{escaped}']"
    return shlex.quote(word) if set(word) & set('$`\\"!') else f'"{word}"'


def is_among(cells: pa.Array, words: Sequence[str]) -> np.ndarray:
    return np.asarray(pc.is_in(pc.utf8_lower(cells), pa.array(words)))


def is_blank(column: pa.Array) -> np.ndarray:
    return np.asarray(pc.is_nan(column) if column.type == pa.float64() else pc.equal(column, ""))


def all_match(cells: pa.Array, pattern: str) -> bool:
    return all(pc.all(pc.match_substring_regex(part, f"^({pattern})$")).as_py() for part in (cells[:100], cells))


def _column(cells: RawTable, name: str, stored: pa.Array, notation: Notation, roles: Roles) -> Column:
    if name == roles.group and name not in roles.text:
        return _one_spelling(cells, _labels(name, stored.cast(pa.string()), MISSING_LABELS))
    quantity = name == roles.target and roles.task == "regression"
    return _typed(cells, name, stored, notation, name in roles.text or (name in cells.categories and not quantity))


def _typed(cells: RawTable, name: str, column: pa.Array, notation: Notation, as_text: bool) -> Column:
    """The column as numbers if its cells are numbers, and as labels if they are clearly not."""

    def refuse(row: int | np.integer, problem: str) -> ValueError:
        return ValueError(f"{cells.place(row)}, column {name!r}: {str(column[row])[:60]!r} {problem}")

    if as_text:
        return _labels(name, pc.if_else(is_blank(column), "", column.cast(pa.string())), [""])
    values = _plain_numbers(column, notation)
    if values is None:
        values = notation.parse(column)
        stray = np.isnan(values) & ~is_among(column, MISSING_NUMBERS)
        if stray.any() or np.isnan(values).all():
            labels = _labels(name, column, MISSING_LABELS)
            escape = f"If the column holds labels, set {setting('text', name)}; to omit it, {setting('drop', name)}."
            if _mostly(labels, DATE_LIKE):
                raise refuse(stray.argmax(), f"is a date or a time, which is not a number. {escape}")
            if _mostly(labels, NUMBER_LIKE) or np.isfinite(values).sum() >= max(stray.sum(), 1):
                row = stray.argmax()
                raise refuse(row, f"is not a number. {notation.advice(str(column[row]))} {escape}")
            return _one_spelling(cells, labels)
    if np.isinf(values).any():
        raise refuse(np.isinf(values).argmax(), f"is infinite. Correct or empty it, or set {setting('drop', name)}.")
    if cells.sep == ";" and notation.decimal == "." and all_match(column, r"-?(\d{0,3}|[1-9]\d{0,2}\.\d{3})"):
        cells.notes.extend(
            f"Column {name!r} has {value:.3f}, read with a decimal point; if the point marks thousands, "
            "set \"design.decimal=','\" \"design.thousands='.'\"."
            for value in values[values % 1 > 0][:1]
        )
    return Column(name, values)


def _plain_numbers(column: pa.Array, notation: Notation) -> np.ndarray | None:
    """The values of a column that holds only plain numbers and empty cells, which needs no closer look."""
    if column.type == pa.float64():
        return np.asarray(column)
    if notation.decimal != ".":
        return None
    try:
        column = pc.if_else(is_blank(column), "nan", column) if is_blank(column).any() else column
        column[:100].cast(pa.float64())  # a cast is slow to fail, so try it on a few cells first
        return np.asarray(column.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _labels(name: str, column: pa.Array, missing: Sequence[str]) -> Column:
    distinct = column.unique()
    labels = [tidy(label) for label in distinct.to_pylist()]
    if {label.lower() for label in labels} <= {"true", "false", *missing}:
        labels = [label.lower() for label in labels]
    levels = sorted({label for label in labels if label.lower() not in missing})
    code = {level: float(k) for k, level in enumerate(levels)}
    codes = np.array([code.get(label, np.nan) for label in labels])
    return Column(name, codes[np.asarray(pc.index_in(column, distinct))], tuple(levels))


def _mostly(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether half of a column's levels, or half of its filled cells, match `pattern`."""
    hits = np.array([bool(pattern.match(level)) for level in column.levels or ()])
    codes = column.values[~np.isnan(column.values)].astype(int)
    return bool(hits.any() and max(hits.mean(), hits[codes].mean()) >= 0.5)


def _one_spelling(cells: RawTable, column: Column) -> Column:
    """Refuse labels that differ only by letter case, character width or a final stop: they may be one level or two."""
    levels = column.levels or ()
    seen: dict[str, int] = {}
    for code, level in enumerate(levels):
        if (other := seen.setdefault(fold(level).removesuffix("."), code)) != code:
            pair = " and ".join(f"{levels[k]!r} ({cells.place((column.values == k).argmax())})" for k in (other, code))
            raise ValueError(
                f"column {column.name!r} has {pair}, which look like one label. "
                f"Spell them alike, or set {setting('text', column.name)} to keep them apart."
            )
    return column


def _total_rows(cells: RawTable, columns: list[Column], totals: Totals) -> np.ndarray:
    """A mask of the rows that summarise others."""
    if totals == "keep":
        return np.zeros(len(cells.lines), dtype=bool)
    numbers = [column.values for column in columns if column.levels is None]
    found, doubtful = find_totals(numbers, np.isin(cells.lines, list(cells.labelled)))
    doubtful |= np.isin(cells.lines, [line for line, plain in cells.labelled.items() if plain]) & ~found
    if totals == "auto" and doubtful.any():
        raise ValueError(
            f"{cells.places(doubtful)} may hold totals or means of other rows. "
            "Set design.totals=drop to leave such rows out, or design.totals=keep if every row is data."
        )
    found |= doubtful
    if found.any():
        cells.notes.append(f"Left out {cells.places(found)}: totals or means of other rows. See design.totals.")
    return found


def _identifiers(columns: dict[str, Column], rows: np.ndarray, roles: Roles, notes: list[str]) -> list[str]:
    """The names of the columns that number the rows."""
    if not len(rows):
        return []
    rows = rows[np.sort(np.unique(patterns([c.values[rows] for c in columns.values()]), return_index=True)[1])]
    target = columns[roles.target]
    y = target.values[rows]
    classes = target.levels is not None or roles.task == "classes"
    found: list[str] = []
    for name, column in columns.items():
        if column.levels is not None or name == roles.target or name in roles.keep:
            continue
        verdict = judge_column(name, column.values[rows], y, classes)
        keep = f"{setting('keep', name)} keeps it as a feature"
        if verdict == "subjects":
            raise ValueError(
                f"column {name!r} looks like an identifier that several rows share. Set design.group to it, so that "
                f"they stay on one side of every split; {setting('drop', name)} omits it, and {keep}."
            )
        only_feature = set(columns) <= {roles.target, roles.group, name, *found}
        if verdict == "doubtful" or (verdict == "identifier" and only_feature):
            raise ValueError(f"column {name!r} may just number the rows. {setting('drop', name)} omits it, and {keep}.")
        if verdict == "identifier":
            notes.append(f"Left out column {name!r}, which numbers the rows; {keep}.")
            found.append(name)
    return found


def _check_codes(cells: RawTable, columns: list[Column], rows: np.ndarray, roles: Roles) -> None:
    """Refuse a number that seems to stand for a missing value."""
    for column in columns:
        measured = column.levels is None and column.name not in roles.keep
        if measured and (code := missing_code(column.values[rows])) is not None:
            raise ValueError(
                f"{cells.place((column.values == code).argmax())}, column {column.name!r}: {code:.15g} is far from the "
                f"other values. Empty such cells if they are missing, or set {setting('keep', column.name)}."
            )


def _check_leaks(columns: list[Column], y: np.ndarray, roles: Roles) -> None:
    """Refuse a feature that is the target under another name."""
    if len(y) < 20:
        return
    for column in columns:
        if column.name not in roles.keep and restates(column.values, y, column.levels is not None):
            raise ValueError(
                f"column {column.name!r} is the target {roles.target!r} in other units or labels. "
                f"{setting('drop', column.name)} omits it, and {setting('keep', column.name)} keeps it as a feature."
            )


def _complete_rows(cells: RawTable, columns: list[Column], data: np.ndarray) -> np.ndarray:
    """The rows in the mask `data` that have no missing value."""
    keep = data.copy()
    counts: Counter[str] = Counter()
    advice = ""
    for column in columns:
        stored = cells.columns[cells.names.index(column.name)]
        missing = np.isnan(column.values) & data
        if missing.any():
            keep &= ~missing
            counts[column.name] = int(missing.sum())
            if column.levels is not None and (spelled := missing & ~is_blank(stored)).any():
                word = str(stored[spelled.argmax()])
                advice += f" If {word!r} is a real label in {column.name!r}, set {setting('text', column.name)}."
    where = listed([f"{name} ({count})" for name, count in counts.most_common()])
    if not keep.any():
        raise ValueError(f"no rows are left: each misses a value, in {where}. Omit columns with design.drop.{advice}")
    if counts:
        dropped = f"Dropped {(data & ~keep).sum()} of {data.sum()} rows"
        cells.notes.append(f"{dropped} for missing values in {where}.{advice}")
    return np.flatnonzero(keep)


def _check_levels(column: Column, advice: str) -> None:
    """Refuse labels that mostly occur once, as identifiers do."""
    levels, rows = len(column.levels or ()), len(column.values)
    if levels == rows > 4 or levels > max(20, rows / 2):
        raise ValueError(f"column {column.name!r} has {levels:,} different values in {rows:,} rows. {advice}")


def _outcome(column: Column, task: Task, as_text: bool, notes: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """y and its class labels. Numeric labels sort by value."""
    name = column.name
    distinct, codes = np.unique(column.values, return_inverse=True)
    if len(distinct) < 2:
        raise ValueError(f"the target {name!r} has one value in all {len(codes)} complete row(s). Check design.target.")
    if column.levels is None:
        if task == "regression" or (task == "auto" and len(distinct) > 2):
            if task == "auto" and len(distinct) <= min(20, len(codes) / 5) and not (distinct % 1).any():
                notes.append(
                    f"The target {name!r} has only {len(distinct)} values and is taken as a quantity; "
                    "if they are labels, set design.task=classes."
                )
            return column.values, ()
        column = Column(name, codes, tuple(repr(value + 0.0).removesuffix(".0") for value in distinct.tolist()))
        if task == "auto":
            notes.append(f"The target {name!r} has two values, taken as classes; design.task=regression overrides.")
    elif task == "regression":
        raise ValueError(
            f"the target {name!r} holds labels ({listed(column.levels, 3)}), and design.task=regression needs numbers."
        )
    if not as_text:
        _check_levels(column, "That is too many classes: check design.target and design.task.")
    return codes.astype(np.int64), column.levels or ()


def _expand(
    columns: list[Column], rows: int, text: Sequence[str], notes: list[str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """X and its column names, with an indicator for each level of a text column but the first."""
    features: list[str] = []
    starts = []
    for column in columns:
        name, levels, omit = column.name, column.levels, setting("drop", column.name)
        starts.append(len(features))
        features += [name] if levels is None else [f"{name}={level}" for level in levels[1:]]
        if levels is None:
            continue
        if len(levels) == 1:
            notes.append(f"Left out column {name!r}, whose only label is {levels[0]!r}.")
        else:
            if name not in text:
                _check_levels(column, f"If it is an identifier, set {omit}; for indicators, {setting('text', name)}.")
            notes.append(f"Made column {name!r} into indicators for {listed(levels[1:])}, against {levels[0]}.")
    if not features:
        raise ValueError("no features are left beside the target. Check design.drop and design.sep.")
    widest = max(columns, key=lambda column: len(column.levels or ()))
    cause = f"Column {widest.name!r} has {len(widest.levels):,} labels. " if widest.levels else ""
    check_matrix(rows, len(features), f"{cause}Omit columns with design.drop.")
    X = np.zeros((rows, len(features)))
    for start, column in zip(starts, columns, strict=True):
        if column.levels is None:
            X[:, start] = column.values
        else:
            marked = np.flatnonzero(column.values)
            X[marked, start + column.values[marked] - 1] = 1
    return X, tuple(features)
