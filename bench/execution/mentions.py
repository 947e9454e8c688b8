"""The files and environment variables that a module's text or a command line names, as (kind, name).

Python reports neither what compiled code opens nor what another program reads, but those are nearly always named.
"""

import ast
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

_LONGEST_SCRIPT = 10**6
_EXISTS = ("exists", "isfile", "is_file")
_NAME = r"[A-Z_][A-Z_]{0,30}[0-9]?\b"  # so that a token in the source is not taken for a name, and stored
_VARIABLE = re.compile(rf"""(?:\$\{{?|getenv\(["']|environ(?:\[|\.get\()["'])({_NAME})""")
_OF_THE_SHELL = {"PWD", "OLDPWD", "PATH", "HOME", "TMPDIR", "_"}


def in_module(source: bytes) -> Iterator[tuple[str, str]]:
    """A text counts as a file while there is one of that name; or always, if the module asks whether it exists."""
    tree = ast.parse(source)
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    asked = {text for call in calls if getattr(call.func, "attr", "") in _EXISTS for text in _texts(call)}
    uses_variables = b"environ" in source or b"expandvars" in source
    for text in sorted(_texts(tree)):
        yield "file" if text in asked else "existing file", text
        if uses_variables:
            yield from _variables(f"${text}" if re.fullmatch(_NAME, text) else text)


def _texts(tree: ast.AST) -> set[str]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {value for value in values if isinstance(value, str) and 0 < len(value) < 250 and value.isprintable()}


def in_command(command: str | bytes | Sequence[str | bytes], folder: str | bytes | None) -> Iterator[tuple[str, str]]:
    """The files on the line, and the variables that it or a script on it names."""
    for argument in map(os.fsdecode, [command] if isinstance(command, str | bytes | os.PathLike) else command):
        yield from _variables(argument)
        words = [argument]
        with suppress(ValueError):
            words += shlex.split(argument)
        for path in {Path(os.fsdecode(folder or ""), word.rpartition("=")[2]) for word in words}:
            if os.path.isfile(path):  # noqa: PTH113  (it takes a name that is too long for no file)
                yield "file", str(path)
                with suppress(UnicodeError):
                    yield from _variables(path.read_text("utf-8") if path.stat().st_size < _LONGEST_SCRIPT else "")


def _variables(text: str) -> Iterator[tuple[str, str]]:
    return (("variable", name) for name in _VARIABLE.findall(text) if name not in _OF_THE_SHELL)
