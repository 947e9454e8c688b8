"""Find the header among rows of text, and the rows that fit under it."""

import re

import numpy as np
import pyarrow as pa

from .cells import MISSING_NUMBERS, NUMBER, RawTable, Reading, fold, resolve
from .formats import Grid
from .problems import Problem, listed

NO_HEADER = "If the file has no header, set design.header=false, which names the columns 1, 2, …"


def named_columns(grid: Grid, reading: Reading) -> RawTable:
    """The header is the first row that is not blank. Without one, the columns are named 1, 2, …"""
    head = grid.head()
    if not head:
        raise Problem("is empty, or starts with no header. Check design.path, design.skip_rows and design.sep.")
    (top, names), *below = head.items()
    if max(map(len, head.values())) == 1:
        raise Problem(
            f"is a single column, {names[0][:60]!r}, and a table needs features beside its target. "
            "If it holds several, set design.sep to what separates them, as in \"design.sep=':'\"."
        )
    if reading.header is False:
        first = next(i for i, row in head.items() if len(row) > 1)
        if first != top:
            skip = int(grid.cells.index[first]) - 1
            raise Problem(
                f"the data start on line {skip + 1}, below other text. Set design.skip_rows={skip}.", skip_rows=skip
            )
        width = max(j + 1 for row in head.values() for j, cell in enumerate(row) if cell)
        return _body(grid, top, [str(j + 1) for j in range(min(width, len(names)))])
    if names[0] == "#" and below and len(names) == len(below[0][1]) + 1:  # as numpy.savetxt writes it
        names = head[top] = names[1:]
    _check_header(grid, head, reading)
    # R's write.table starts each row with a name for which the header has no cell.
    shown = below[:1] if grid.quoted_header else below if grid.sep in (" ", "\t") else []
    if shown and names[0] and all(len(row) == len(names) + 1 and row[-1] for _, row in shown):
        names = ["", *names]
    return _body(grid, top + 1, names)


def _check_header(grid: Grid, head: dict[int, list[str]], reading: Reading) -> None:
    (top, names), target = next(iter(head.items())), fold(reading.target)
    below, folded = list(head.values())[1:], [fold(name) for name in names]
    unique = [name for j, name in enumerate(folded) if all(row[j : j + 1] != [names[j]] for row in below)]
    words = [name for name in unique if not re.fullmatch(NUMBER, name)]
    if reading.header is None and target not in words and _looks_like_data(names, below):
        numbers = [str(j + 1) for j in range(len(names))]
        column = target if target in numbers else numbers[folded.index(target) if target in folded else -1]
        guess = "" if column == target else f" Give design.target as a column's number, such as {column}."
        # Names such as 2021 or 400 are numbers too, so a command is offered only where nothing speaks for a header.
        is_doubtful = any(_stands_out(cell, others) for cell, *others in zip(names, *below, strict=False))
        raise Problem(
            f"its first row, {(grid.sep or ',').join(names)[:60]!r}, looks like data. {NO_HEADER}; "
            f"if these are the columns' names, set design.header=true.{guess}",
            **({} if is_doubtful else {"header": False, "target": column}),
        )

    def rank(i: int) -> tuple[bool, int]:
        """The widest row wins. The first is allowed one cell, for an unnamed row index or a mistyped target."""
        width = sum(map(bool, head[i]))
        named = width > 1 and target in map(fold, head[i])
        return named, width + (i == top and not (named and names[0]))

    best = max(head, key=rank)
    line = int(grid.cells.index[best])
    if best != top and (rank(best)[0] or sum(map(bool, names)) == 1):
        skip = line - 1
        raise Problem(f"the header is on line {line}, below other text. Set design.skip_rows={skip}.", skip_rows=skip)
    advice = f" Line {grid.cells.index[top]} is taken as the header; see design.skip_rows. {NO_HEADER}"
    resolve(reading.target, names, "target", advice)


def _stands_out(cell: str, others: list[str]) -> bool:
    """Whether a cell is a new label in a column of few, or a whole number far from the numbers below it."""
    try:
        value, values = (
            float(cell),
            np.array([other for other in others if other.lower() not in MISSING_NUMBERS], float),
        )
    except ValueError:
        return cell not in others and len(set(others)) <= len(others) / 4
    return len(values) > 1 and value % 1 == 0 and abs(value - values.mean()) > 6 * values.std() > 0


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


def _body(grid: Grid, start: int, names: list[str]) -> RawTable:
    """The rows from `start` on. Spare separators are allowed, and any other row of the wrong width is refused."""
    cells, widths = grid.cells[start:], grid.widths[start:]
    width = max(j for j, name in enumerate(names) if name) + 1
    suspects = np.flatnonzero((widths < width) | (widths > len(names)))
    if len(suspects):
        filled = np.column_stack([column.str.strip() != "" for _, column in cells.iloc[suspects].items()]).astype(bool)
        suspects = suspects[np.where(widths[suspects] < width, filled.any(axis=1), filled[:, width:].any(axis=1))]
    if len(suspects):
        line, *others = map(str, cells.index[suspects])
        row = cells.iloc[suspects[0]].tolist()[: widths[suspects[0]]]
        more = f" Nor do these lines fit: {listed(others, 6)}." if others else ""
        if grid.sep == " ":
            more += " Between spaces, a missing value needs a mark such as NA."
        raise Problem(
            f"line {line} has {len(row)} cell(s) but the header has {width}: {(grid.sep or ',').join(row)[:60]!r}."
            f"{more} Remove it if it is a note, quote any cell that holds {grid.sep!r}, or check design.sep and "
            "design.skip_rows."
        )
    columns = pa.Table.from_pandas(cells.iloc[:, : len(names)], preserve_index=False, nthreads=1).columns
    return RawTable(names, columns, cells.index.to_numpy(), grid.sep, [])
