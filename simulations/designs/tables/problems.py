"""What is wrong with a table, and the `design.` keys that mend it, as words to paste."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

_PLAIN_WORD = re.compile(r"(?!(null|none|true|false|inf|nan)\Z)[a-z_]\w*", re.IGNORECASE | re.ASCII)


class Problem(ValueError):
    """One fault. `fix` has the keys that get past it; a list adds to the key's names, and a dict respells them."""

    def __init__(self, message: str, column: str = "", /, **fix: Any) -> None:
        super().__init__(message)
        self.column, self.fix = column, fix


class TableError(ValueError):
    """Every fault found in a file. If keys alone make it readable, `advised` has a shell word for each of them."""

    def __init__(self, path: object, problems: Sequence[str], keys: Mapping[str, object]) -> None:
        lines = "".join(f"\n  - {problem}" for problem in problems)
        super().__init__(
            f"{path}: {problems[0]}" if len(problems) == 1 else f"{path}: {len(problems)} problems.{lines}"
        )
        self.advised = {f"design.{key}": override(key, value) for key, value in keys.items()}


def each[Item, Result](check: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The result for each item. The problems of all the items are raised together."""
    results, problems = [], []
    for item in items:
        try:
            results.append(check(item))
        except Problem as problem:
            problems.append(problem)
    if problems:
        raise ExceptionGroup("problems", problems)
    return results


def listed(items: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(item[:60] for item in items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown


def setting(key: str, name: str) -> str:
    """The override that puts `name` in a list."""
    return override(key, [name])


def override(key: str, value: object) -> str:
    """A key and its value, quoted for a shell and for Hydra."""
    word = f"design.{key}={_hydra(value)}"
    if set(word) & set('$`\\"!'):
        return shlex.quote(word)
    return word if shlex.quote(word) == word else f'"{word}"'


def _hydra(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_hydra, value))}]"
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    if _PLAIN_WORD.fullmatch(value) or re.fullmatch(r"[1-9][0-9]*", value):
        return value
    value = re.sub(r"(\\*)\$\{", lambda found: 2 * found[1] + r"\${", value)
    return "'" + re.sub(r"(\\*)('|\Z)", lambda found: 2 * found[1] + (found[2] and r"\'"), value) + "'"
