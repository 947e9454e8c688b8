"""The keys that each cell was run with, including those that were not swept but follow another through `${…}`."""

from collections.abc import Mapping, Sequence

from .results import GROUPS
from .summary import Rows, Summary


def cell_keys(summary: Summary) -> list[Mapping[str, object]]:
    """By row, under names such as `design.p`. They are empty if the results have no protocol."""
    if (protocol := summary.results.protocol) is None:
        return [{} for _ in summary.rows]
    return [
        {
            f"{group}.{key}": value
            for group, option in zip(GROUPS, (scenario.design, method.estimator, method.criterion), strict=True)
            if option
            for key, value in option.keys.items()
        }
        for scenario in protocol.scenarios
        for method in scenario.methods
    ]


def moving_with(summary: Summary, lines: Sequence[Rows], key: str) -> list[str]:
    """The other keys that change along any of these lines."""
    keys = cell_keys(summary)
    changing = (
        name
        for first, *others in lines
        for name, value in keys[first].items()
        if any(keys[row].get(name) != value for row in others)
    )
    return [name for name in dict.fromkeys(changing) if name != key]
