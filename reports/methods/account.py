"""What is said of one option, and how several that differ in their keys are said at once."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from shrinklab.reports.model.labels import option_label
from shrinklab.reports.model.protocol import WITHHELD, Option
from shrinklab.reports.model.text import listed, sentences

_LONGEST_LIST = 40
_LARGEST_MATRIX = 5
_OUR_MEASURES = ("shrinklab.bench.replication.added_measures.", "shrinklab.bench.replication.path_measures.")


class Keys(dict[str, Any]):
    """A key that an earlier release did not have is unset."""

    def __missing__(self, key: str) -> None:
        return None


@dataclass
class Account:
    """Clauses in symbols, each on a topic such as "the errors"; and the value of each symbol."""

    clauses: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)

    def say(self, topic: str, clause: str, values: Mapping[str, object] | None = None) -> None:
        """A second clause on a topic continues the first."""
        self.clauses[topic] = self.clauses.get(topic, "") + clause
        self.values |= {symbol: value_text(value) for symbol, value in (values or {}).items()}


Wording = Callable[[Account, Keys], None]


def value_text(value: object) -> str:
    """As a paper would print it."""
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "none"}[value]
    if isinstance(value, int | float):
        text = f"{value:,}" if isinstance(value, int) and abs(value) >= 10_000 else f"{value:.12g}"
        return text.replace("-", "−")
    if isinstance(value, Mapping):
        arguments = ", ".join(f"{key} = {value_text(inner)}" for key, inner in value.items() if key != "_target_")
        return f"{value.get('_target_', '')}({arguments})"
    if not isinstance(value, list | tuple):
        return str(value)
    if len(value) > _LARGEST_MATRIX and all(isinstance(row, list) and len(row) == len(value) for row in value):
        return f"a given {len(value)} × {len(value)} matrix"
    runs: list[list[object]] = []
    for entry in value:
        if len(value) > _LONGEST_LIST and runs and runs[-1][0] == entry:
            runs[-1].append(entry)
        else:
            runs.append([entry])
    return f"({', '.join(value_text(run[0]) + (f' {len(run)} times' if run[1:] else '') for run in runs)})"


def name_of(option: Option) -> str:
    return option.label or option_label(option.name)


def sentence(clause: str) -> str:
    """With a capital and a full stop. A leading symbol keeps its case."""
    if not (clause := clause.strip()):
        return ""
    first = clause.partition(" ")[0]
    text = clause[0].upper() + clause[1:] if first == "a" or (len(first) > 1 and first.isascii()) else clause
    return text if text.endswith((".", "?", "!")) else f"{text}."


def built_in(option: Option, package: str, known: Collection[str], choices: Iterable[str]) -> str | None:
    """The last part of its target, if we have words for that, and none of the `choices` that pick them is withheld."""
    name = option.target.rpartition(".")[2]
    if option.target.startswith(f"shrinklab.{package}.") and name in known:
        return None if any(option.keys.get(key) == WITHHELD for key in choices) else name
    return None


def in_own_words(option: Option, opening: str) -> Account:
    """A plug-in, from its file's `help` and its keys."""
    account = Account()
    code = (
        " Python code given with the study"
        if re.fullmatch(r"object_\w+\.value", option.target)
        else f" {option.target}"
    )
    code = f" the R script {PurePosixPath(option.target[2:]).name}" if option.target.startswith("r:") else code
    code = " shrinklab" if option.target.startswith(_OUR_MEASURES) else code
    values = {key: value for key, value in option.keys.items() if value is not None}
    if option.target.startswith("r:"):
        values.pop("task", None)
    account.say("the code", opening + code, values)
    if option.help:
        account.say("the description", option.help)
    return account


class Variants:
    """The accounts of one option under all the keys that it was given. A topic on which they differ is lettered."""

    def __init__(self, accounts: Sequence[Account]) -> None:
        topics = dict.fromkeys(topic for account in accounts for topic in account.clauses)
        self._clauses = {topic: distinct(one.clauses.get(topic, "") for one in accounts) for topic in topics}
        for clauses in self._clauses.values():
            clauses.sort(key=lambda clause: not clause)
        symbols = dict.fromkeys(symbol for account in accounts for symbol in account.values)
        values = {key: distinct(one.values[key] for one in accounts if key in one.values) for key in symbols}
        self.fixed = {symbol: texts[0] for symbol, texts in values.items() if len(texts) == 1}
        self.varied = {symbol: texts for symbol, texts in values.items() if len(texts) > 1}
        self.lettered = [topic for topic, clauses in self._clauses.items() if len(clauses) > 1]

    def levels(self, account: Account) -> dict[str, str]:
        """What tells one of the accounts from the others."""
        letters = {
            topic: _letter(self._clauses[topic].index(account.clauses.get(topic, ""))) for topic in self.lettered
        }
        return letters | {symbol: account.values[symbol] for symbol in self.varied if symbol in account.values}

    def prose(self) -> str:
        """The clauses, then the symbols' values."""
        parts = [
            sentence(clauses[0] if len(clauses) == 1 else _alternatives(clauses)) for clauses in self._clauses.values()
        ]
        if self.fixed:
            parts.append(f"We set {listed([f'{symbol} = {text}' for symbol, text in self.fixed.items()])}.")
        if self.varied:
            ranges = [f"{symbol} over {{{', '.join(texts)}}}" for symbol, texts in self.varied.items()]
            parts.append(f"We varied {listed(ranges)}.")
        return sentences(*parts)


def _alternatives(clauses: Sequence[str]) -> str:
    """The words that they start with are said once."""
    if len(clauses) == 2 and not clauses[1]:
        return f"in variant (a), unlike in (b), {clauses[0]}"
    words = [(clause or "this did not apply").split(" ") for clause in clauses]
    shared = 0
    while all(len(one) > shared + 1 and one[shared] == words[0][shared] for one in words):
        shared += 1
    shared = shared if shared > 2 else 0
    options = [f"{_letter(index)} {' '.join(one[shared:])}" for index, one in enumerate(words)]
    return " ".join([*words[0][:shared], "either", f"{'; '.join(options[:-1])}; or {options[-1]}"])


def _letter(index: int) -> str:
    return f"({chr(ord('a') + index) if index < 26 else index + 1})"


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
