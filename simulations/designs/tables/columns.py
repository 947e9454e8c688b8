"""Turn a table's columns into X and y: leave out what is not data, settle missing values and expand labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .cells import RawTable, Reading, Task, check_matrix, is_blank
from .identifiers import judge_column, missing_code, restates
from .parsing import Column, parse_column
from .problems import Problem, each, listed, setting
from .splits import find_copies, joined, patterns
from .totals import Totals, find_totals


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


def make_table(cells: RawTable, reading: Reading) -> Table:
    """Type the columns, leave out what is not data, expand labels to indicators and group the rows."""
    notes = cells.notes
    stored = zip(cells.names, cells.columns, strict=True)
    columns = {column.name: column for column in each(lambda pair: parse_column(cells, *pair, reading), stored)}
    data = ~_total_rows(cells, list(columns.values()), reading.totals)
    for name in _identifiers(columns, np.flatnonzero(data), reading, notes):
        del columns[name]
    rows = _complete_rows(cells, list(columns.values()), data, reading)
    each(lambda column: _check_code(cells, column, rows, reading), columns.values())
    y, classes = _outcome(columns.pop(reading.target).on(rows), reading.task, reading.target in reading.text, notes)
    named = columns.pop(reading.group).on(rows).values if reading.group else None
    inputs = [column.on(rows) for column in columns.values()]
    X, features = _expand(inputs, len(rows), reading.text, notes)
    each(lambda column: _check_leak(column, y, reading), inputs)
    copies = find_copies([column.values for column in inputs], y, reading.copies)
    if copies is not None:
        notes.append(
            f"{len(y) - copies.max() - 1:,} row(s) repeat another row's features, and stay with it in every split "
            "and fold. If they are independent observations, set design.copies=apart."
        )
    return Table(X, y, features, classes, tuple(notes), joined(named, copies))


def _total_rows(cells: RawTable, columns: list[Column], totals: Totals) -> np.ndarray:
    """A mask of the rows that summarise others."""
    if totals == "keep":
        return np.zeros(len(cells.lines), dtype=bool)
    numbers = [column.values for column in columns if column.levels is None]
    found, doubtful = find_totals(numbers, np.isin(cells.lines, list(cells.labelled)))
    doubtful |= np.isin(cells.lines, [line for line, plain in cells.labelled.items() if plain]) & ~found
    if totals == "auto" and doubtful.any():
        raise Problem(
            f"{cells.places(doubtful)} may hold totals or means of other rows. "
            "Set design.totals=drop to leave such rows out, or design.totals=keep if every row is data.",
            totals="drop",
        )
    found |= doubtful
    if found.any():
        cells.notes.append(f"Left out {cells.places(found)}: totals or means of other rows. See design.totals.")
    return found


def _identifiers(columns: dict[str, Column], rows: np.ndarray, reading: Reading, notes: list[str]) -> list[str]:
    """The names of the columns that number the rows."""
    if not len(rows):
        return []
    rows = rows[np.sort(np.unique(patterns([c.values[rows] for c in columns.values()]), return_index=True)[1])]
    target = columns[reading.target]
    y = target.values[rows]
    classes = target.levels is not None or reading.task == "classes"
    found: list[str] = []

    def judge(column: Column) -> None:
        name = column.name
        if column.levels is not None or name == reading.target or name in reading.keep:
            return
        verdict = judge_column(name, column.values[rows], y, classes)
        keep = f"{setting('keep', name)} keeps it as a feature"
        choices = f"{setting('drop', name)} omits it, and {keep}."
        if verdict == "subjects":
            raise Problem(
                f"column {name!r} looks like an identifier that several rows share. Set design.group to it, so that "
                f"they stay on one side of every split; {choices}",
                **({"drop": [name]} if reading.group else {"group": name}),
            )
        only_feature = set(columns) <= {reading.target, reading.group, name, *found}
        if verdict == "doubtful" or (verdict == "identifier" and only_feature):
            raise Problem(
                f"column {name!r} may just number the rows. {choices}", **{"keep" if only_feature else "drop": [name]}
            )
        if verdict == "identifier":
            notes.append(f"Left out column {name!r}, which numbers the rows; {keep}.")
            found.append(name)

    each(judge, columns.values())
    return found


def _check_code(cells: RawTable, column: Column, rows: np.ndarray, reading: Reading) -> None:
    """Refuse a number that seems to stand for a missing value."""
    name, values = column.name, column.values[rows]
    measured = column.levels is None and name not in reading.keep
    if measured and (code := missing_code(values[~np.isnan(values)])) is not None:
        raise Problem(
            f"{cells.place((column.values == code).argmax())}, column {name!r}: {code:.15g} is far from the other "
            f"values. Empty such cells if they are missing, or set {setting('keep', name)} if they are real.",
            **{"keep" if name == reading.target else "drop": [name]},
        )


def _check_leak(column: Column, y: np.ndarray, reading: Reading) -> None:
    """Refuse a feature that is the target under another name."""
    name, known = column.name, ~np.isnan(column.values)
    if (
        known.sum() >= 20
        and name not in reading.keep
        and restates(column.values[known], y[known], column.levels is not None)
    ):
        raise Problem(
            f"column {name!r} is the target {reading.target!r} in other units or labels. "
            f"{setting('drop', name)} omits it, and {setting('keep', name)} keeps it as a feature.",
            drop=[name],
        )


def _complete_rows(cells: RawTable, columns: list[Column], data: np.ndarray, reading: Reading) -> np.ndarray:
    """The rows in the mask `data` that have no missing value or, if those are kept, that have a target and a group."""
    keep = data.copy()
    counts: Counter[str] = Counter()
    gaps: Counter[str] = Counter()
    advice = ""
    for column in columns:
        stored = cells.columns[cells.names.index(column.name)]
        missing = np.isnan(column.values) & data
        if missing.any():
            needed = reading.missing == "drop" or column.name in (reading.target, reading.group)
            keep &= ~(missing & needed)
            (counts if needed else gaps)[column.name] = int(missing.sum())
            if column.levels is not None and (spelled := missing & ~is_blank(stored)).any():
                word = str(stored[spelled.argmax()])
                advice += f" If {word!r} is a real label in {column.name!r}, set {setting('text', column.name)}."
    where, kept = (listed([f"{name} ({count})" for name, count in found.most_common()]) for found in (counts, gaps))
    if counts.keys() - {reading.target, reading.group}:
        advice += " design.missing=keep passes missing features on to estimators that accept them."
    if gaps:
        cells.notes.append(f"Kept the missing values in {kept}.{'' if counts else advice}")
    if not keep.any():
        raise Problem(f"no rows are left: each misses a value, in {where}. Omit columns with design.drop.{advice}")
    if counts:
        dropped = f"Dropped {(data & ~keep).sum()} of {data.sum()} rows"
        cells.notes.append(f"{dropped} for missing values in {where}.{advice}")
    return np.flatnonzero(keep)


def _check_levels(column: Column, advice: str, **fix: object) -> None:
    """Refuse labels that mostly occur once, as identifiers do."""
    levels, rows = len(column.levels or ()), len(column.values)
    if levels == rows > 4 or levels > max(20, rows / 2):
        raise Problem(f"column {column.name!r} has {levels:,} different values in {rows:,} rows. {advice}", **fix)


def _outcome(column: Column, task: Task, as_text: bool, notes: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """y and its class labels. Numeric labels sort by value."""
    name = column.name
    distinct, codes = np.unique(column.values, return_inverse=True)
    if len(distinct) < 2:
        raise Problem(f"the target {name!r} has one value in all {len(codes)} complete row(s). Check design.target.")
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
        raise Problem(
            f"the target {name!r} holds labels ({listed(column.levels, 3)}), and design.task=regression needs numbers."
        )
    if not as_text:
        _check_levels(column, "That is too many classes: check design.target and design.task.")
    return codes.astype(np.int64), column.levels or ()


def _expand(
    columns: list[Column], rows: int, text: Sequence[str], notes: list[str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """X and its column names, with an indicator for each level of a text column but the first."""

    def check(column: Column) -> None:
        name = column.name
        advice = f"If it is an identifier, set {setting('drop', name)}; for indicators, {setting('text', name)}."
        _check_levels(column, advice, drop=[name])

    each(check, [column for column in columns if column.name not in text])
    features: list[str] = []
    starts = []
    for column in columns:
        name, levels = column.name, column.levels
        starts.append(len(features))
        features += [name] if levels is None else [f"{name}={level}" for level in levels[1:]]
        if levels is None:
            continue
        if len(levels) < 2:
            notes.append(f"Left out column {name!r}, whose only label is {(levels or ('',))[0]!r}.")
        else:
            notes.append(f"Made column {name!r} into indicators for {listed(levels[1:])}, against {levels[0]}.")
    if not features:
        raise Problem("no features are left beside the target. Check design.drop and design.sep.")
    widest = max(columns, key=lambda column: len(column.levels or ()))
    cause = f"Column {widest.name!r} has {len(widest.levels):,} labels. " if widest.levels else ""
    check_matrix(rows, len(features), f"{cause}Omit columns with design.drop.")
    X = np.zeros((rows, len(features)))
    for start, column in zip(starts, columns, strict=True):
        if column.levels is None:
            X[:, start] = column.values
        else:
            marked = np.flatnonzero(column.values > 0)
            X[marked, start + column.values[marked].astype(int) - 1] = 1
            X[np.isnan(column.values), start : start + len(column.levels[1:])] = np.nan
    return X, tuple(features)
