"""Which method is the best where, by the tests that give the stars."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.results import PairedTests
from shrinklab.reports.model.rounding import justified_digits, number_text
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import counted, listed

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
        zeros = rounded_zeros(summary, self.measure)
        self.unbeaten = [
            self._ranked(sorted(zeros.intersection(setting)) or summary.unbeaten(self.measure, setting))
            for setting in self.settings
        ]
        self.wins: dict[str, list[int]] = defaultdict(list)
        """By method, the first row of each setting that it wins."""
        for setting, rows in zip(self.settings, self.unbeaten, strict=True):
            if len(rows) == 1 and summary.tied[self.measure][rows[0]]:
                self.wins[self.names[rows[0]]].append(setting[0])

    def _ranked(self, rows: Sequence[int]) -> list[int]:
        return sorted(rows, key=lambda row: -self.better * self.summary.mean[self.measure][row])

    def sentences(self) -> Iterator[str]:
        """The most important first."""
        if not any(self.unbeaten):
            yield f"The methods have the same {noun(self.summary, self.measure)} on every draw."
        elif len(self.settings) == 1:
            yield from self._of_one_setting()
        else:
            yield self._tally()
            yield from self._regions()
            yield from self._losers()

    def _of_one_setting(self) -> Iterator[str]:
        [setting], [rows] = self.settings, self.unbeaten
        beaten = self._ranked([row for row in setting if row not in rows])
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
        if not won:
            return f"In none of the {total:,} settings do the paired tests single out a method with {self.best}."
        first, *others = self._winners()
        if len(self.wins[first]) == total:
            return f"{first} has {self.best} in {'both' if total == 2 else f'all {total:,}'} settings."
        parts = [f"{first} has {self.best} in {len(self.wins[first]):,} of the {total:,} settings"]
        parts += [f"{name} in {len(self.wins[name]):,}" for name in others[: _MOST_WINNERS - 1]]
        if rest := others[_MOST_WINNERS - 1 :]:
            parts.append(f"{counted(len(rest), 'other method')} in {sum(len(self.wins[name]) for name in rest):,}")
        left = "the other" if total - won == 1 else f"the other {total - won:,}"
        return listed(parts) + (f"; in {left}, the paired tests single out no method." if won < total else ".")

    def _regions(self) -> Iterator[str]:
        settings = [setting[0] for setting in self.settings]
        partial = [name for name in self._winners()[:2] if len(self.wins[name]) < len(settings)]
        places = {name: place for name in partial if (place := region(self.summary, settings, self.wins[name]))}
        parts = [
            f"{name} {'' if rank else 'wins '}wherever {place}" for rank, (name, place) in enumerate(places.items())
        ]
        if parts:
            yield f"On this grid, {', and '.join(parts)}."

    def _losers(self) -> Iterator[str]:
        """Those that were run in every setting, and beaten in each."""
        losses: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for setting, rows in zip(self.settings, self.unbeaten, strict=True):
            for row in (row for row in setting if rows and row not in rows):
                losses[self.names[row]].append((row, rows[0]))
        losers = {name: pairs for name, pairs in losses.items() if len(pairs) == len(self.settings)}
        if losers:
            size = self._size([pair for pairs in losers.values() for pair in pairs])
            yield f"{some_of(losers)} {'are' if len(losers) > 1 else 'is'} beaten in every setting{size}."

    def _size(self, pairs: Sequence[tuple[int, int]]) -> str:
        """The range of the estimated losses against the best: as ratios where those mean something."""
        summary, mean = self.summary, self.summary.mean[self.measure]
        if any(summary.mark(row, [self.measure]) for pair in pairs for row in pair):
            return ""
        is_clear = all(mean[best] > 4 * summary.se[self.measure][best] for _, best in pairs)
        if is_clear and self.better < 0 and not summary.measure(self.measure).is_share:
            ratios = [mean[row] / mean[best] for row, best in pairs]
            return f", with an estimated {_range(ratios, 3 if min(ratios) < 1.1 else 2)} times {self.best}"
        return f", by an estimated {_range([abs(mean[row] - mean[best]) for row, best in pairs], 2)}"


def _range(values: Sequence[float], figures: int) -> str:
    return " to ".join(dict.fromkeys(number_text(end, figures=figures) for end in (min(values), max(values))))
