"""Hydra's override grammar, with log-spaced ranges added."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Any

lazy from hydra.core.override_parser.overrides_parser import OverridesParser
lazy from hydra.core.override_parser.types import ChoiceSweep, Glob, IntervalSweep, QuotedString, RangeSweep
lazy from hydra.errors import HydraException

from shrinklab.bench.common.errors import InputError, unknown

from .library import CONFIG_GROUPS
from .limits import MAX_CELLS, too_many_cells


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
    deleted: bool = False
    """Written `~key`: whatever the files give for it is taken away."""
    interval: tuple[float, float] | None = None
    """Written `interval(low,high)`: the range in which `solve` looks."""


class Approximate(float):
    """A point of a log-spaced range, which is rounded for a key that takes whole numbers."""


TEXT_KEYS = ("name", "title", "description", "label", "study", "book")
_FUNCTIONS = (
    "choice",
    "range",
    "logrange",
    "interval",
    "glob",
    "sort",
    "shuffle",
    "tag",
    "int",
    "float",
    "str",
    "bool",
)


def parse_overrides(arguments: Iterable[str]) -> dict[str, Axis]:
    axes: dict[str, Axis] = {}
    for argument in arguments:
        key, equals, text = argument.partition("=")
        added, key = bool(re.match(r"\s*\+(?!\+)", key)), key.strip().lstrip("+")
        deleted, key = key.startswith("~"), re.sub(r"\[(-?\w+)\]", r".\1", key.removeprefix("~"))
        if deleted and equals:
            raise InputError(f"'{argument}': to delete a key, write '~{key}' with no value.")
        if not (equals or deleted) or not key:
            raise InputError(f"'{argument}' is not an override. Write key=value, with no space after a comma.")
        if "@" in key and key.partition("@")[0] in CONFIG_GROUPS:
            raise InputError(f"'{argument}': an option cannot be moved to a package. Leave out the @ and its name.")
        if key in axes:
            raise InputError(f"{key} is given twice. To sweep it, list the values with commas: {key}=a,b.")
        if deleted:
            axes[key] = Axis([], deleted=True)
            continue
        if not text.strip():
            raise InputError(f"{key} has no value. Write {key}=VALUE, with no space after the equals sign.")
        axis = Axis([_text(key, text)]) if key in TEXT_KEYS else parse_values(key, text)
        axes[key] = replace(axis, added=added)
    return axes


def _text(key: str, text: str) -> str:
    """Text is taken whole, but for Hydra's quotes and escapes. A study may be a path, whose backslashes stay."""
    if key != "study" and re.search(r"\\|^\s*['\"]", text):
        with suppress(HydraException, RecursionError):
            override = _parser().parse_override(f"key={text}")
            if override.is_sweep_override() and text.lstrip()[0] in "'\"":
                raise InputError(f"{key} takes one value, and cannot be swept.")
            if isinstance(value := override.value(), str):
                return value
    quoted = re.fullmatch(r"(['\"])(.*)\1", text, re.DOTALL)
    return quoted[2] if quoted else text


def parse_values(key: str, text: str) -> Axis:
    if re.search(r"\$\{[^}]*\$\{", text) and text.startswith("${"):  # Hydra would cut it at the inner brace
        return Axis([text])
    call = re.match(r"\s*(\w+)\(.*\)\s*$", text)
    if call and call[1] not in _FUNCTIONS and key != "design.target":
        raise InputError(f"{key}={text}: {unknown('function', call[1], _FUNCTIONS)}")
    try:
        value = _parser().parse_override(f"key={text}").value()
    except (HydraException, RecursionError) as error:
        if re.match(rf"\s*([\[{{'\"]|({'|'.join(_FUNCTIONS)})\()", text) and not _is_list_of_words(text):
            reason = str(error).partition("\n")[0].rpartition("': ")[2]
            raise InputError(f"{key}={text} cannot be read: {reason}.") from None
        return _words(text)
    if isinstance(value, Glob):
        return Axis([], pattern=value)
    if isinstance(value, RangeSweep):
        is_sorted = re.search(r"\bsort\s*\(", text)
        values = _sorted_range(key, text, value) if is_sorted else _range(key, value.start, value.stop, value.step)
    elif call and call[1] == "shuffle" and isinstance(value, list):
        raise InputError(f"{key}={text}: a shuffled list would differ from run to run. Write out the order.")
    elif isinstance(value, IntervalSweep):
        if value.start is None or value.end is None or not -1e300 < value.start < value.end < 1e300:
            raise InputError(f"{key}={text}: an interval needs finite ends, the lower first.")
        return Axis([value.start], interval=(value.start, value.end))
    else:
        items = value.list if isinstance(value, ChoiceSweep) else [value]
        values = [_unquoted(item, none_is_null=not re.search("['\"]None['\"]", text)) for item in items]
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


def _unquoted(value: object, none_is_null: bool) -> object:
    if isinstance(value, list):
        return [_unquoted(item, none_is_null) for item in value]
    if isinstance(value, dict):
        return {str(key): _unquoted(item, none_is_null) for key, item in value.items()}
    return value.text if isinstance(value, QuotedString) else None if none_is_null and value == "None" else value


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


def _sorted_range(key: str, text: str, sweep: RangeSweep) -> Sequence[object]:
    """Hydra turns a range round by moving its ends, which changes its values unless the step divides its length."""
    written = re.findall(r"\brange\s*\([^()]*\)", text)[0]
    inner: Any = _parser().parse_override(f"key={written}").value()
    ends = inner.start, inner.stop, inner.step
    wanted = _range(key, *ends)
    places = max(-int(Decimal(repr(number)).as_tuple().exponent) for number in ends)
    values = _range(key, *(round(number or 0, places) for number in (sweep.start, sweep.stop, sweep.step)))
    if set(values) != set(wanted):
        raise InputError(
            f"{key}={text}: Hydra's sort would change the values of {written}. Write the range in the order you want."
        )
    return values


def _logrange(start: int | float, stop: int | float, count: int) -> list[Approximate]:
    if not (0 < start < math.inf and 0 < stop < math.inf and 2 <= count <= MAX_CELLS):
        raise ValueError(f"logrange(first,last,count) needs positive ends, and a count from 2 to {MAX_CELLS:,}")
    points = (start ** (1 - index / (count - 1)) * stop ** (index / (count - 1)) for index in range(count))
    return [Approximate(f"{point:.6g}") for point in points]


@cache
def _parser() -> OverridesParser:
    def logrange(start, stop, count):  # type: ignore[no-untyped-def]  # Hydra would check annotations it cannot read
        if not (isinstance(count, int) and isinstance(start, int | float) and isinstance(stop, int | float)):
            raise ValueError("logrange(first,last,count) takes two numbers and a whole count")
        return ChoiceSweep(list=[*_logrange(start, stop, count)])

    parser = OverridesParser.create()
    parser.functions.register("logrange", logrange)
    return parser
