"""What several commands do with their flags."""

import shlex
from argparse import Namespace
from pathlib import Path

from shrinklab.reports.model.results import Layout


def layout_of(options: Namespace) -> Layout:
    return Layout(options.rows, options.columns, options.measures, options.digits)


def folder_flags(options: Namespace, *flags: str) -> str:
    """Those of the flags that were given, for a command that the user is to type next."""
    given = {flag: value for flag in flags if (value := vars(options).get(flag)) not in (None, "results")}
    return "".join(f" --{flag} {shlex.quote(value)}" for flag, value in given.items())


def nearby(path: Path) -> Path:
    """A path as short as it can be written from here."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
