"""Find the rows of a table that sum or average other rows."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

Totals = Literal["auto", "drop", "keep"]

_TOTAL = r"(grand |sub[- ]?)?totals?|totale|totaal|gesamt|(zwischen)?summe"
_OTHER = r"sum|mean|average|avg|median|overall|all|mittelwert|moyenne"
# Patterns for a whole cell in lower case: one that may label a summary, and one that seldom labels anything else.
LABEL = rf"(.*\W)?({_TOTAL}|{_OTHER})(\W.*)?"
PLAIN_LABEL = rf"({_TOTAL}|(.*\W)?(grand |sub[- ]?)totals?(\W.*)?):?"
LONE_LABEL = r"(sum|mean|average|avg|median|mittelwert|moyenne):?"

# Bounds on the chance that ordinary rows would agree so well.
SURE, DOUBTFUL, SUGGESTIVE = 1e-7, 1e-4, 0.05
MOST_COLUMNS = 12


def find_totals(columns: Sequence[np.ndarray], labelled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows that are sums or means of a run of rows next to them, and of the rows that may be.

    `columns` hold numbers, with NaN for missing. A row that is `labelled` as a summary needs less evidence.
    """
    sure, doubtful = np.zeros((2, len(labelled)), dtype=bool)
    varied = _witnesses(columns)
    if not varied:
        return sure, doubtful
    values = np.column_stack(varied)
    with np.errstate(all="ignore"):
        while (~sure).sum() > 3:  # a total of totals shows once those are gone
            rows = np.flatnonzero(~sure)
            for order in (rows, rows[::-1]):
                chance = _Runs(values[order], labelled[order]).chances()
                doubtful[order[chance < DOUBTFUL]] = True
                sure[order[chance < SURE]] = True
                if sure[rows].any():
                    break
            else:
                break
    return sure, doubtful & ~sure


def _witnesses(columns: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Columns that give separate evidence: one that is a weighted sum of others agrees whenever they do."""
    chosen: list[np.ndarray] = []
    for column in columns:
        if len(np.unique(column[:1000])) > 2 and not (chosen and _follows_from(column, chosen)):
            chosen.append(column)
        if len(chosen) == MOST_COLUMNS:
            break
    return chosen


def _follows_from(column: np.ndarray, others: list[np.ndarray]) -> bool:
    """Whether a linear fit on the others gives a column to within its rounding, and nearly all its variation."""
    head = np.column_stack([values[:1000] for values in (column, *others)])
    head = head[(abs(head) < 1e100).all(axis=1)]
    if len(head) < len(others) + 4:
        return False
    y, X = head[:, 0], head[:, 1:]
    error = np.std(y - X @ np.linalg.lstsq(X, y, rcond=None)[0])
    return bool(error <= min(_units(np.unique(y)).max(), 0.05 * y.std()))


class _Runs:
    """Compares rows with the runs of rows that end above them."""

    def __init__(self, values: np.ndarray, labelled: np.ndarray) -> None:
        self._values, self._labelled = values, labelled
        known = np.isfinite(values)
        start = np.zeros((1, values.shape[1]))
        self._sums = np.vstack([start, np.where(known, values, 0).cumsum(axis=0)])
        self._counts = np.vstack([start, known.cumsum(axis=0)])
        self._unit, self._spread, self._share = np.ones((3, *values.shape))
        for j, rows in enumerate(known.T):
            if rows.any():
                column = values[rows, j]
                distinct, code, counts = np.unique(column, return_inverse=True, return_counts=True)
                low, middle, high = np.quantile(column, [0.25, 0.5, 0.75])
                self._unit[rows, j] = _units(distinct)[code]
                self._spread[rows, j] = np.maximum(high - low, abs(column - middle))
                self._share[rows, j] = (counts[code] - 1) / len(column)

    def chances(self) -> np.ndarray:
        """For each row, the chance of so good a match somewhere in a table without totals; 0 if a label confirms it."""
        size = len(self._values)
        chances = self._against_the_rest()
        for rows, starts in self._any_runs():
            chances[rows] = np.minimum(chances[rows], self._chance(rows, starts, rows) * size**2)
        weak: dict[int, float] = {}
        for row, length, chance in self._blocks():
            if self._labelled[row] and chance * self._labelled.sum() < SUGGESTIVE:
                chances[row] = 0
            chances[row] = min(chances[row], chance * size)
            if chances[row] >= SURE:
                weak[row] = chance * length
        if len(weak) > 2:  # blocks that follow each other, each ending in its total, vouch for each other
            chances[list(weak)] = np.minimum(chances[list(weak)], np.prod(np.array([*weak.values()]) / SUGGESTIVE))
        return chances

    def _against_the_rest(self) -> np.ndarray:
        """The same chances, for the sums or means of all the other rows."""
        rows, known = np.arange(len(self._values)), np.isfinite(self._values)
        others = self._sums[-1] - np.where(known, self._values, 0)
        chances = self._agreement(rows, others, self._counts[-1] - known, self._values == 0)
        places = np.full(len(rows), len(rows))
        places[[0, -1]] = 1
        # The middle row of a regular design is the mean of the rest, and data all the same.
        mean = np.nanmax(abs(self._values - others / (len(rows) - 1)) / self._unit, axis=1, initial=0) < 1
        chances[mean & (places > 1) & ~self._labelled] = 1
        return np.where(self._labelled & (chances * self._labelled.sum() < SUGGESTIVE), 0, chances * places)

    def _any_runs(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows, and the start of the run above each whose sum is nearest to it in one column."""
        rows = np.arange(len(self._values))
        for j in np.argsort(np.mean(self._unit / self._spread, axis=0))[:3]:
            order = np.argsort(self._sums[:, j])
            sums, wanted = self._sums[order, j], self._sums[:-1, j] - self._values[:, j]
            above = np.searchsorted(sums, wanted).clip(1, len(rows))
            starts = order[above - (wanted - sums[above - 1] < sums[above] - wanted)]
            near = (starts < rows - 1) & (abs(self._sums[starts, j] - wanted) <= 3 * self._unit[:, j])
            yield rows[near], starts[near]

    def _blocks(self) -> Iterator[tuple[int, int, float]]:
        """Each row that matches all those since the last such row, with their number and the match's chance."""
        size, start, window = len(self._values), 0, 32
        while start + 2 < size:
            rows = np.arange(start + 2, min(start + window, size))
            chances = self._chance(rows, np.full(len(rows), start), rows)
            hits = np.flatnonzero(chances * np.where(self._labelled[rows], 1, rows - start) < SUGGESTIVE)
            if len(hits):
                row = end = int(rows[hits[0]])
                chance = chances[hits[0]]
                while row == end or (row < size and chance < DOUBTFUL):  # a mean may follow a sum
                    yield row, end - start, chance
                    row += 1
                    chance = self._chance(*np.array([[min(row, size - 1)], [start], [end]]))[0]
                start, window = row, 32
            elif start + window < size:
                window *= 8
            else:
                break

    def _chance(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The chance that an ordinary row is as near as each of `rows` to the sums or means of its run."""
        values = self._values[rows]
        sums, counts = self._sums[ends] - self._sums[starts], self._counts[ends] - self._counts[starts]
        easy = (values == 0) | (values == self._values[ends - 1]) | (values == self._values[starts])
        return self._agreement(rows, sums, counts, easy)

    def _agreement(self, rows: np.ndarray, sums: np.ndarray, counts: np.ndarray, easy: np.ndarray) -> np.ndarray:
        """The chance of each row's agreement with `sums` or their means. Cells that are `easy` are no evidence."""
        values, unit = self._values[rows], self._unit[rows]
        rounding = np.where(unit < 1, np.sqrt(counts), 1) * unit / 2
        off_sum, off_mean = abs(values - sums), abs(values - sums / counts)
        is_sum, is_mean = off_sum <= rounding, off_mean <= 0.51 * unit
        window = np.where(is_sum, np.maximum(unit, 2 * off_sum), unit)
        chance = np.maximum(window / self._spread[rows], self._share[rows]).clip(max=1)
        chance[easy] = 1
        filled = np.isfinite(values)
        best = np.ones(len(rows))
        for agrees in (is_sum, is_mean):
            misses = (filled & ~agrees).sum(axis=1)
            joint = np.where(agrees, chance, 1).prod(axis=1) * (2.0 * values.shape[1]) ** misses
            best = np.minimum(best, np.where(misses <= agrees.sum(axis=1), joint, 1))
        return best


def _units(distinct: np.ndarray) -> np.ndarray:
    """The step to which each value is written: the column's usual one, or its own if that is finer or far coarser."""
    units = np.full(len(distinct), 1e-9)
    for decimals in range(8, -7, -1):
        units[np.round(distinct, decimals) == distinct] = 10.0**-decimals
    usual = np.sort(units)[len(units) // 2]
    rounded = (units >= 1000 * usual) & (units <= (distinct[-1] - distinct[0]) / 100)
    return np.maximum(np.where(rounded, units, np.minimum(units, usual)), 1e-9 * abs(distinct).max())
