"""Read a user's table, or say all that is wrong with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .cells import RawTable, Reading, resolve
from .columns import Table, make_table
from .formats import Grid, read_cells
from .header import named_columns
from .problems import Problem, TableError, each, listed
from .trimming import trimmed

__all__ = ["Table", "read_table"]


def read_table(path: Path, target: str, **keys: Any) -> Table:
    """Read the file at `path`, with the column `target` as y and the others as X. `keys` are those of `Reading`.

    After a problem the file is read again with its fix, so the error names the problems behind it too, and the keys
    that it advises are known to work.
    """
    try:
        given = Reading(target, **keys)
    except Problem as problem:
        raise TableError(path, [str(problem)], {}) from None
    tried, messages = [given], list[str]()
    while True:
        problems: Sequence[Any] = ()
        try:
            table = _read(path, tried[-1])
        except* Problem as group:
            problems = group.exceptions
        if not problems:
            break
        problems = _notation_first(problems)
        mended = _mended(tried[-1], problems)
        messages += [str(problem) for problem in problems if problem.fix or mended in tried]
        if mended in tried:
            raise TableError(path, list(dict.fromkeys(messages)), {})
        tried.append(mended)
    if messages:
        changed = {key: value for key, value in vars(tried[-1]).items() if value != getattr(given, key)}
        raise TableError(path, list(dict.fromkeys(messages)), changed)
    return table


def _notation_first(problems: Sequence[Problem]) -> Sequence[Problem]:
    """A change of notation comes alone, and once for all its columns, as it may mend the other problems too."""
    first = next((problem for problem in problems if "decimal" in problem.fix), None)
    if first is None:
        return problems
    alike = [repr(problem.column) for problem in problems if problem.fix == first.fix and problem is not first]
    return [Problem(f"{first} Likewise in {listed(alike)}.", **first.fix) if alike else first]


def _mended(reading: Reading, problems: Sequence[Problem]) -> Reading:
    """The keys with these problems' fixes."""
    keys = dict(vars(reading))
    for problem in problems:
        for key, value in problem.fix.items():
            if isinstance(value, dict):
                value = tuple(value.get(name, name) for name in keys[key])
            elif isinstance(value, list):
                value = tuple(dict.fromkeys([*keys[key], *value]))
            keys[key] = value
    return Reading(**keys)


def _read(path: Path, reading: Reading) -> Table:
    stored = read_cells(path, reading)
    cells = named_columns(stored, reading) if isinstance(stored, Grid) else stored
    reading = _resolved(cells, reading)
    return make_table(trimmed(cells, reading), reading)


def _resolved(cells: RawTable, reading: Reading) -> Reading:
    """The keys with each column's name as the file spells it."""
    given = [("target", reading.target), *([("group", reading.group)] if reading.group is not None else [])]
    given += [(key, name) for key in ("text", "drop", "keep") for name in getattr(reading, key)]
    spelled = each(lambda pair: (pair[1], resolve(pair[1], cells.names, pair[0])), given)
    names: dict[str | None, str] = dict(spelled)
    target, group = names[reading.target], names.get(reading.group)
    text, drop, keep = ([names[name] for name in some] for some in (reading.text, reading.drop, reading.keep))
    if target in drop:
        raise Problem(f"design.drop holds the target, {target!r}. Take it out, or change design.target.")
    if group == target:
        raise Problem(f"design.group is the target, {target!r}. Name the column that links the rows.")
    drop = [name for name in drop if name != group]
    return replace(reading, target=target, group=group, text=text, drop=drop, keep=keep)
