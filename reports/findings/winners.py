"""Which method is the best where, by the tests that give the stars."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.results import PairedTests
from shrinklab.reports.model.rounding import justified_digits, number_text
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, counted, listed

from .names import method_names, noun, some_of, value
from .regions import region
from .zeros import rounded_zeros

_MOST_WINNERS = 3


class Contest:
    """A method wins a setting if it alone is unbeaten there, and its number can be trusted."""

    def __init__(self, summary: Summary, focus: Focus, tests: PairedTests) -> None:
        self.summary, self.measure, self.settings, self.tests = summary, focus.measure, focus.contests, tests
        self.names = method_names(summary, [row for setting in self.settings for row in setting])
        self.better = summary.measure(self.measure).better
        self.best = f"the {'highest' if self.better > 0 else 'lowest'} {noun(summary, self.measure)}"
        self.zeros = rounded_zeros(summary, self.measure)
        self.unbeaten = [
            self._ranked(sorted(self.zeros.intersection(setting)) or summary.unbeaten(self.measure, setting))
            for setting in self.settings
        ]
        self.every_setting = [rows[0] for rows in summary.group_by(focus.rows, summary.settings)]
        """With those in which fewer than two methods have the measure."""
        self.wins: dict[str, list[int]] = defaultdict(list)
        """By method, the first row of each setting that it wins."""
        first_rows = {summary.key(row, summary.settings): row for row in self.every_setting}
        for rows in self.unbeaten:
            if len(rows) == 1 and summary.tied[self.measure][rows[0]]:
                self.wins[self.names[rows[0]]].append(first_rows[summary.key(rows[0], summary.settings)])

    def _ranked(self, rows: Sequence[int]) -> list[int]:
        return sorted(rows, key=lambda row: -self.better * self.summary.mean[self.measure][row])

    def _beaten(self, setting: Sequence[int], unbeaten: Sequence[int]) -> list[int]:
        """None if all that are unbeaten are marked, since their true values may be worse than they look."""
        is_trusted = any(row in self.zeros or not self.summary.mark(row, [self.measure]) for row in unbeaten)
        return [row for row in setting if row not in unbeaten] if is_trusted else []

    def sentences(self) -> Iterator[str]:
        """The most important first."""
        if not any(self.unbeaten):
            yield f"The methods have the same {noun(self.summary, self.measure)} on every draw."
        elif len(self.settings) == 1:
            first, *others = self._of_one_setting()
            setting = self.summary.name(self.settings[0][0], self.summary.settings)
            scope = f"Only one setting has methods to compare ({setting}). " if self.every_setting[1:] else ""
            yield from (scope + first, *others)
        else:
            yield self._tally()
            yield from self._regions()
            yield from self._losers()

    def _of_one_setting(self) -> Iterator[str]:
        [setting], [rows] = self.settings, self.unbeaten
        beaten = self._ranked(self._beaten(setting, rows))
        if self.wins:
            yield f"{self.names[rows[0]]} has {self.best}, {value(self.summary, self.measure, rows[0])}."
        elif len(rows) == 1:
            doubt = self.summary.mark(rows[0], [self.measure])
            yield f"{self.names[rows[0]]} seems to have {self.best}, but that is not to be trusted: {doubt}."
            return
        else:
            names = some_of(self.names[row] + self.summary.symbols(row, [self.measure]) for row in rows)
            yield f"The paired tests cannot tell which of {names} has {self.best}."
            if beaten:
                yield f"They rule out {some_of(self.names[row] for row in beaten)}."
        if beaten:
            yield from self._gap(beaten[0], "The next" if self.wins else "The nearest of those" if beaten[1:] else "")

    def _gap(self, row: int, opening: str) -> Iterator[str]:
        pairs = [] if self.tests.differences is None else self.tests.differences.to_dict("records")
        for pair in (pair for pair in pairs if pair["row"] == row and pair["reading"] == "worse" and not pair["marks"]):
            [digits] = justified_digits([pair["difference"]], [pair["se"]])
            low, high = sorted([abs(pair["low"]), abs(pair["high"])])
            gap, low_text, high_text = (number_text(x, digits) for x in (abs(pair["difference"]), low, high))
            who = f"{opening}, {self.names[row]}," if opening else self.names[row]
            side = f"{'below' if self.better > 0 else 'above'} {self.names[pair['reference_row']]}"
            yield f"{who} is {gap} {side} on the same draws (95% interval {low_text} to {high_text})."

    def _winners(self) -> list[str]:
        return sorted(self.wins, key=lambda name: -len(self.wins[name]))

    def _tally(self) -> str:
        total, won = len(self.settings), sum(map(len, self.wins.values()))
        doubted = sum(len(rows) == 1 for rows in self.unbeaten) - won
        settings = "settings" if total == len(self.every_setting) else "settings that have methods to compare"
        if not won:
            method = f"a method, other than one marked {MARKED}," if doubted else "a method"
            return f"In none of the {total:,} {settings} do the paired tests single out {method} with {self.best}."
        first, *others = self._winners()
        if len(self.wins[first]) == total:
            return f"{first} has {self.best} in {'both' if total == 2 else f'all {total:,}'} {settings}."
        parts = [f"{first} has {self.best} in {len(self.wins[first]):,} of the {total:,} {settings}"]
        parts += [f"{name} in {len(self.wins[name]):,}" for name in others[: _MOST_WINNERS - 1]]
        if rest := others[_MOST_WINNERS - 1 :]:
            parts.append(f"{counted(len(rest), 'other method')} in {sum(len(self.wins[name]) for name in rest):,}")
        return "; ".join([listed(parts), *_without_winner(doubted, total - won - doubted)]) + "."

    def _regions(self) -> Iterator[str]:
        parts: list[str] = []
        for name in self._winners()[:2]:
            wins = self.wins[name]
            if len(wins) < len(self.settings) and (place := region(self.summary, self.every_setting, wins)):
                parts.append(f"{name} {'' if parts else 'wins '}{'wherever' if wins[1:] else 'where'} {place}")
        if parts:
            yield f"On this grid, {', and '.join(parts)}."

    def _losers(self) -> Iterator[str]:
        """Those that were run in every setting, and beaten in each."""
        losses: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for setting, rows in zip(self.settings, self.unbeaten, strict=True):
            for row in self._beaten(setting, rows):
                losses[self.names[row]].append((row, rows[0]))
        losers = {name: pairs for name, pairs in losses.items() if len(pairs) == len(self.settings)}
        if losers:
            where = "every setting" if len(self.settings) == len(self.every_setting) else "each of those"
            size = self._size([pair for pairs in losers.values() for pair in pairs])
            yield f"{some_of(losers)} {'are' if len(losers) > 1 else 'is'} beaten in {where}{size}."

    def _size(self, pairs: Sequence[tuple[int, int]]) -> str:
        """The range of the estimated losses against the best: as ratios where those mean something."""
        summary, mean = self.summary, self.summary.mean[self.measure]
        if any(summary.mark(row, [self.measure]) for pair in pairs for row in pair):
            return ""
        is_clear = all(mean[best] > 4 * summary.se[self.measure][best] and best not in self.zeros for _, best in pairs)
        if is_clear and self.better < 0 and not summary.measure(self.measure).is_share:
            ratios = [mean[row] / mean[best] for row, best in pairs]
            return f", with an estimated {_range(ratios, 3 if min(ratios) < 1.1 else 2)} times {self.best}"
        return f", by an estimated {_range([abs(mean[row] - mean[best]) for row, best in pairs], 2)}"


def _without_winner(doubted: int, tied: int) -> Iterator[str]:
    """Clauses on the settings whose one unbeaten method is marked, and on those with several or none."""

    def the_other(count: int) -> str:
        return "the other" if count == 1 else f"the other {count:,}"

    if doubted:
        yield f"in {f'{doubted:,}' if tied else the_other(doubted)}, the best estimate is not to be trusted{MARKED}"
    if tied:
        yield f"in {the_other(tied)}, the paired tests single out no method"


def _range(values: Sequence[float], figures: int) -> str:
    return " to ".join(dict.fromkeys(number_text(end, figures=figures) for end in (min(values), max(values))))
