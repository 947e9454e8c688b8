"""Keys and values as words to paste: a shell passes each on untouched, and the override grammar reads it back."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress

lazy from hydra.core.override_parser.types import Quote, QuotedString

from shrinklab.bench.common.errors import InputError

from .overrides import parse_overrides
from .plan import Cell, Plan, Setting, matches, shown


def word(key: str, value: object) -> str:
    text = shown(value)
    with suppress(InputError):
        if [shown(read) for read in parse_overrides([f"{key}={text}"])[key].values] == [text]:
            return shlex.quote(f"{key}={text}")
    return shlex.quote(f"{key}={QuotedString(text, Quote.double).with_quotes()}")


def words(keys: Mapping[str, object], fields: Iterable[str]) -> str:
    return " ".join(word(key, keys[key]) for key in fields if key in keys)


def amended(arguments: Iterable[str], advised: Mapping[str, str]) -> str:
    """The command that was typed, with the advised words in place of its own for those keys."""
    kept = [argument for argument in arguments if argument.partition("=")[0].strip().lstrip("+") not in advised]
    return " ".join(["shrinklab", *map(shlex.quote, kept), *advised.values()])


def picking(plan: Plan, setting: Setting, cell: Cell, among: Iterable[tuple[Plan, Setting, Cell]]) -> str:
    """What to add to `replay` to pick this cell from among these."""
    keys = {key: value for key, value in setting.keys(cell).items() if key in plan.fields}
    ambiguous = any(other.key != cell.key and matches(its.keys(other), keys) for _, its, other in among)
    return words(keys, plan.fields) + (f" --cell {cell.key[:10]}" if ambiguous else "")


def folder_flags(**folders: object) -> str:
    """`--out` and `--conf` for a command that the user is to type next, unless they are the defaults."""
    given = {flag: str(path) for flag, path in folders.items() if path is not None}
    return "".join(
        f" --{flag}{'=' if path.startswith('-') else ' '}{shlex.quote(path)}"
        for flag, path in given.items()
        if (flag, path) != ("out", "results")
    )
