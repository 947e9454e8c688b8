"""The question that a sweep asks, as far as its grid tells: which measure, of which methods, along which keys."""

from collections.abc import Sequence
from dataclasses import dataclass

from .results import is_setting
from .summary import Rows, Summary


@dataclass(frozen=True)
class Focus:
    rows: tuple[int, ...]
    measure: str
    keys: tuple[str, ...]
    """The numeric keys that vary, the one with the most values first."""
    contests: tuple[tuple[int, ...], ...]
    """The rows of each setting in which several methods have the measure."""

    @property
    def design_keys(self) -> tuple[str, ...]:
        return tuple(filter(is_setting, self.keys))


def leading_measure(summary: Summary, rows: Rows, chosen: Sequence[str] = ()) -> str | None:
    """The first that was chosen; or else the first main measure with a better direction, if one has."""
    simulated = [name for name in summary.measures_in(rows) if not summary.measure(name).predicts]
    main = [name for name in summary.main_measures(rows) if name in simulated]
    ranking = [name for name in main if summary.measure(name).better]
    return next((name for name in (*chosen, *ranking, *main, *simulated) if name in simulated), None)


def focuses(summary: Summary, chosen: Sequence[str]) -> dict[str, Focus]:
    """One for each task that has results, by the names of `Summary.tasks`."""
    found, solved = {}, summary.results.solved
    for task, rows in summary.tasks().items():
        if measure := leading_measure(summary, rows, [solved.measure] if solved else chosen):
            known = summary.rows_with(measure, rows)
            keys = sorted(summary.free_keys(known), key=lambda key: -len(summary.levels(key, known)))
            contests = (tuple(group) for group in summary.group_by(known, summary.settings) if len(group) > 1)
            found[task] = Focus(tuple(rows), measure, tuple(keys), tuple(contests))
    return found
