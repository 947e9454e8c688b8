"""Hydra's override grammar, with log-spaced ranges added."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from shrinklab.bench.common.errors import InputError, unknown

from .limits import MAX_CELLS, too_many_cells

if TYPE_CHECKING:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.core.override_parser.types import Glob


@dataclass(frozen=True)
class Axis:
    """The values given for one key."""

    values: Sequence[Any]
    listed: bool = False
    """Written as a YAML list: one value for a key that takes a list, and a sweep for any other."""
    pattern: Glob | None = None
    """A glob, to be matched against a group's options."""
    added: bool = False
    """Written `+key=…`: these come after the values that there are, and not in their place."""


class Approximate(float):
    """A point of a log-spaced range, which is rounded for a key that takes whole numbers."""


TEXT_KEYS = ("name", "title", "description", "label", "study", "book")
_FUNCTIONS = ("choice", "range", "logrange", "glob", "sort", "shuffle", "int", "float", "str", "bool")


def parse_overrides(arguments: Iterable[str]) -> dict[str, Axis]:
    axes: dict[str, Axis] = {}
    for argument in arguments:
        key, equals, text = argument.partition("=")
        added, key = bool(re.match(r"\s*\+(?!\+)", key)), key.strip().lstrip("+")
        if key.startswith("~"):
            raise InputError(f"'{argument}': a key cannot be deleted. Set it to null instead.")
        if not equals or not key:
            raise InputError(f"'{argument}' is not an override. Write key=value, with no space after a comma.")
        if key in axes:
            raise InputError(f"{key} is given twice. To sweep it, list the values with commas: {key}=a,b.")
        if not text.strip():
            raise InputError(f"{key} has no value. Write {key}=VALUE, with no space after the equals sign.")
        quoted = re.fullmatch(r"(['\"])(.*)\1", text, re.DOTALL)
        axis = Axis([quoted[2] if quoted else text]) if key in TEXT_KEYS else parse_values(key, text)
        axes[key] = replace(axis, added=added)
    return axes


def parse_values(key: str, text: str) -> Axis:
    from hydra.core.override_parser.types import ChoiceSweep, Glob, IntervalSweep, RangeSweep
    from hydra.errors import HydraException

    if re.search(r"\$\{[^}]*\$\{", text) and text.startswith("${"):  # Hydra would cut it at the inner brace
        return Axis([text])
    call = re.match(r"\s*(\w+)\(.*\)\s*$", text)
    if call and call[1] not in _FUNCTIONS and key != "design.target":
        raise InputError(f"{key}={text}: {unknown('function', call[1], _FUNCTIONS)}")
    try:
        value = _parser().parse_override(f"key={text}")._value
    except (HydraException, RecursionError) as error:
        if re.match(rf"\s*([\[{{'\"]|({'|'.join(_FUNCTIONS)})\()", text) and not _is_list_of_words(text):
            reason = str(error).partition("\n")[0].rpartition("': ")[2]
            raise InputError(f"{key}={text} cannot be read: {reason}.") from None
        return _words(text)
    if isinstance(value, Glob):
        return Axis([], pattern=value)
    if isinstance(value, RangeSweep):
        values = _range(key, value.start, value.stop, value.step)
    elif isinstance(value, IntervalSweep):
        raise InputError(f"{key}={text}: an interval has no grid. Use range or logrange.")
    else:
        values = [_unquoted(item) for item in (value.list if isinstance(value, ChoiceSweep) else [value])]
    if not values:
        raise InputError(f"{key}={text} holds no values. A range stops before its second number.")
    return Axis(values)


def _is_list_of_words(text: str) -> bool:
    return bool(re.fullmatch(r"\[[^\[\]'\"]*\]", text))


def _words(text: str) -> Axis:
    """Text that the grammar has no place for unquoted, such as Chinese or a semicolon, stands for itself."""
    inner = text[1:-1] if _is_list_of_words(text) else text
    words = [word.strip() for word in inner.split(",")]
    if not all(words):
        return Axis([text])
    return Axis(words if inner == text else [words])


def _unquoted(value: object) -> object:
    from hydra.core.override_parser.types import QuotedString

    if isinstance(value, list):
        return [_unquoted(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _unquoted(item) for key, item in value.items()}
    return value.text if isinstance(value, QuotedString) else None if value == "None" else value


def _range(key: str, *numbers: Any) -> Sequence[object]:
    """In decimal arithmetic, so that range(0.1,0.4,0.1) is 0.1, 0.2 and 0.3 exactly."""
    if not all(abs(number) < 1e300 for number in numbers) or numbers[2] == 0:
        raise InputError(f"{key}: a range needs finite ends and a step that is not zero.")
    start, stop, step = (Decimal(repr(number)) for number in numbers)
    count = max(math.ceil((stop - start) / step), 0)
    if count > MAX_CELLS:
        raise too_many_cells(count)
    if all(isinstance(number, int) for number in numbers):
        return range(int(start), int(stop), int(step))
    return [float(start + index * step) for index in range(count)]


def _logrange(start: int | float, stop: int | float, count: int) -> list[Approximate]:
    if not (0 < start < math.inf and 0 < stop < math.inf and 2 <= count <= MAX_CELLS):
        raise ValueError(f"logrange(first,last,count) needs positive ends, and a count from 2 to {MAX_CELLS:,}")
    points = (start ** (1 - index / (count - 1)) * stop ** (index / (count - 1)) for index in range(count))
    return [Approximate(f"{point:.6g}") for point in points]


@cache
def _parser() -> OverridesParser:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.core.override_parser.types import ChoiceSweep

    def logrange(start, stop, count):  # type: ignore[no-untyped-def]  # Hydra would check annotations it cannot read
        if not (isinstance(count, int) and isinstance(start, int | float) and isinstance(stop, int | float)):
            raise ValueError("logrange(first,last,count) takes two numbers and a whole count")
        return ChoiceSweep(list=[*_logrange(start, stop, count)])

    parser = OverridesParser.create()
    parser.functions.register("logrange", logrange)
    return parser
