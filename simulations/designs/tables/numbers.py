"""A text file that holds a square of numbers, perhaps under a header and beside row names."""

import math
from pathlib import Path

from .cells import Reading
from .formats import COMPRESSED, TEXT, Grid, read_cells
from .problems import Problem


def read_square(path: Path) -> list[list[float]]:
    """The rows without any names, with NaN for a cell that is no number. The caller checks that they are square."""
    if path.suffix.lower() not in (*TEXT, *COMPRESSED):
        raise ValueError(f"should end in one of {', '.join(TEXT)} or .npy.")
    try:
        grid = read_cells(path, Reading(target="1"))
    except Problem as problem:  # its later sentences advise keys that only a table has
        raise ValueError(f"{str(problem).split('. ')[0]}.") from None
    assert isinstance(grid, Grid)
    rows = [row[:width] for row, width in zip(grid.cells.to_numpy().tolist(), grid.widths, strict=True) if any(row)]
    return [[_number(cell) for cell in row] for row in _without_names(rows)] if rows else []


def _without_names(rows: list[list[str]]) -> list[list[str]]:
    """Names may be numbers, so the shape tells where they can be: a square has a header only if it has row names."""
    height, width = len(rows), len(rows[-1])
    has_both = height == width and (len(rows[0]) < width or not rows[0][0] or _is_word(rows[0][0]))
    header = rows[0][1 - width :] if has_both else rows[0]
    if (has_both or height == width + 1) and height > 1 and _are_names(header):
        rows = rows[1:]
    if width == len(rows) + 1 and _are_names([row[0] for row in rows]):
        rows = [row[1:] for row in rows]
    return rows


def _are_names(cells: list[str]) -> bool:
    """Whether they are words, or count up from 0 or 1 as the names that pandas and R make up do."""
    counts = [[str(first + i) for i in range(len(cells))] for first in (0, 1)]
    return cells in counts or all(map(_is_word, cells))


def _is_word(cell: str) -> bool:
    return cell.lower() not in ("", "na", "nan") and math.isnan(_number(cell))


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
