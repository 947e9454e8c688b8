"""The command line. Each command has a module beside this one, which is imported only when it is called."""

import argparse
import importlib
import os
import shlex
import sys
from collections.abc import Sequence
from typing import Any, NoReturn
lazy from importlib.metadata import version

from shrinklab.bench.common.errors import InputError, RunError, unknown
from shrinklab.bench.execution.command import own_the_process
from shrinklab.bench.execution.interrupts import INTERRUPTED, exit_on_interrupt
lazy from shrinklab.bench.planning.words import amended


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def _flag(*names: str, **how: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    return names, how


_OUT = _flag("--out", default="results", metavar="DIR", help="the output folder (default: results)")
_CONF = _flag("--conf", metavar="DIR", help="your config folder (default: ./conf, if there is one)")
_NAME = _flag("name", nargs="?", metavar="NAME", help="a sweep's name or a plan's id (default: the latest)")
_DIGITS = _flag("--digits", type=int, metavar="N", help="decimal places")
_MEASURES = _flag("--measures", "--measure", type=_names, default=(), metavar="A,B", help="the measures shown")
_LAYOUT = [
    _flag("--rows", type=_names, default=(), metavar="A,B", help="the table's rows: design, estimator, a swept key…"),
    _flag("--columns", type=_names, default=(), metavar="A,B", help="its columns: the same names, or measure"),
    _MEASURES,
    _DIGITS,
]
_WORK = [
    _OUT,
    _CONF,
    _flag("--jobs", "-j", type=int, metavar="N", help="worker processes (default: all cores)"),
    _flag("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers"),
    _flag("--dry-run", action="store_true", help="show the cells, what is stored and a time estimate; write nothing"),
    _flag("-m", "--multirun", action="store_true", help="accepted for Hydra's sake: every run is a sweep"),
]

COMMANDS = {
    "run": (
        "Run a sweep into the store, MLflow and a report.",
        [
            _flag(
                "words", nargs="*", metavar="KEY=VALUE", help="such as design=collinear,wide reps=500, or study=NAME"
            ),
            *_WORK,
            *_LAYOUT,
        ],
    ),
    "solve": (
        "Find where a measure reaches a value, or two methods cross.",
        [
            _flag(
                "words", nargs="*", metavar="KEY=VALUE", help="such as 'design.n=interval(20,2000)' solve.measure=risk"
            ),
            *_WORK[:4],
        ],
    ),
    "reproduce": (
        "Judge a book's claims, or single ones, and write their report.",
        [_flag("words", nargs="*", metavar="CLAIM | KEY=VALUE", help="claims or book=NAME, then overrides"), *_WORK],
    ),
    "report": (
        "Rebuild tables, figures and pages from the store. Fits nothing.",
        [_NAME, _OUT, *_LAYOUT, _flag("--list", action="store_true", help="list the stored plans instead")],
    ),
    "compare": (
        "Paired differences, or ratios, against a reference method or setting.",
        [
            _NAME,
            _OUT,
            _flag(
                "--reference", metavar="WHICH", help="such as lasso/cv or design.n=100 (default: each setting's best)"
            ),
            _flag("--ratio", action="store_true", help="ratios in place of differences"),
            _MEASURES,
            _DIGITS,
        ],
    ),
    "plot": (
        "Draw one figure for a paper from the store. Fits nothing.",
        [
            _flag("words", nargs="*", metavar="NAME | KEY=VALUE", help="the sweep, then keys that pick its cells"),
            _OUT,
            _flag("--kind", help="line, map, winner, box or zip (default: line, or map with --y)"),
            _flag("--x", metavar="KEY", help="the swept key along the bottom"),
            _flag("--y", metavar="KEY", help="a map's second key"),
            _flag("--measure", metavar="M", help="such as risk or risk_median (default: the main one)"),
            _flag("--coefficient", type=int, metavar="N", help="of a zip plot, from 0 (default: the first true one)"),
            _flag("--width", type=float, metavar="INCHES", help="(default: 3.4, or 7 for several panels)"),
            _flag("--save", metavar="FILE", help="a .pdf, .png or .svg (default: a PDF here, named after the figure)"),
        ],
    ),
    "replay": (
        "Rebuild one replication of one cell, with a failure's traceback.",
        [
            _flag("words", nargs="*", metavar="NAME | KEY=VALUE", help="the sweep, then keys that pick out the cell"),
            _OUT,
            _CONF,
            _flag("--cell", metavar="KEY", help="the start of the cell's key, instead"),
            _flag("--rep", type=int, metavar="N", help="from 0 (default: the first that failed, else 0)"),
            _flag("--save", metavar="FILE", help="save the data as .csv, .parquet or .npz"),
        ],
    ),
    "export": (
        "Write one study, with its results, to a file that can be merged elsewhere.",
        [
            _flag("name", metavar="NAME", help="a study's name or a plan's id"),
            _flag("file", metavar="FILE", help="such as study.zip"),
            _OUT,
            _CONF,
            _flag("--force", action="store_true", help="replace FILE if it holds something else"),
        ],
    ),
    "merge": (
        "Add the studies of exported files, or of other output folders, to this one.",
        [_flag("sources", nargs="+", metavar="FILE_OR_FOLDER"), _OUT],
    ),
    "delete": (
        "Remove a name's plans, report and MLflow runs, and the results that no other name shares.",
        [_flag("name", metavar="NAME"), _OUT, _flag("--dry-run", action="store_true", help="only say what would go")],
    ),
    "ui": (
        "Serve MLflow's UI on this machine, and print the link to the comparison.",
        [_NAME, _OUT, _flag("--port", type=int, metavar="N", help="(default: 5000, or a free one)")],
    ),
    "list": (
        "Show every option with its keys.",
        [_flag("words", nargs="*", metavar="GROUP [OPTION]", help="only this group, or one option in full"), _CONF],
    ),
    "benchmark": (
        "Time our fits and commands beside the peers that are installed.",
        [
            _flag("words", nargs="*", metavar="WORK", help="such as lasso, commands or random (default: all)"),
            _flag("--python", action="append", default=[], metavar="PATH", help="another interpreter that has peers"),
            _flag("--seed", type=int, default=0, metavar="N", help="of the data"),
        ],
    ),
    "init": ("Write a small study to start from.", [_flag("folder", nargs="?", default=".", help="(default: here)")]),
}

_EPILOG = """Simulation studies of regularised regression and linear classification.

commands:
{}

example:
  shrinklab run design=collinear,wide estimator=ridge,lasso criterion=cv,bic reps=500"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _parse(arguments: Sequence[str]) -> tuple[str, argparse.Namespace]:
    if not arguments or arguments[0] in ("-h", "--help", "help"):
        lines = "\n".join(f"  {name:<11}{about}" for name, (about, _) in COMMANDS.items())
        print("usage: shrinklab COMMAND [--help] ...\n")
        print(_EPILOG.format(lines))
        raise SystemExit(0)
    if arguments[0] == "--version":
        print(f"shrinklab {version('shrinklab')}")
        raise SystemExit(0)
    command = arguments[0]
    if "=" in command or command.startswith("-"):
        raise InputError(f"The command comes first, as in `shrinklab run {shlex.quote(command)}`.")
    if command not in COMMANDS:
        raise unknown("command", command, COMMANDS)
    about, flags = COMMANDS[command]
    parser = _Parser(prog=f"shrinklab {command}", description=about, allow_abbrev=False)
    for names, how in flags:
        parser.add_argument(*names, **how)
    options, extra = parser.parse_known_intermixed_args(arguments[1:])
    if extra and extra[0].startswith("-"):
        raise unknown("flag", extra[0].partition("=")[0], [names[0] for names, _ in flags if names[0].startswith("-")])
    if extra:
        parser.error(f"unexpected argument '{extra[0]}'")
    return command, options


def execute(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        command, options = _parse(arguments)
        return importlib.import_module(f".{command}", __package__).main(options)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 1
    except (InputError, RunError, OSError, MemoryError) as error:
        message = str(error) or type(error).__name__
        if isinstance(error, OSError) and error.strerror:
            where = f": {error.filename}" if error.filename else ""
            message = f"{error.strerror}{where}. Stored results are safe; once that is mended, repeat the command."
        if isinstance(error, InputError) and error.advised and arguments[0] in ("run", "solve"):
            message += f"\nCheck that these keys say what you mean, and run:\n  {amended(arguments, error.advised)}"
        print(f"shrinklab: {message}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file would get a code page that lacks most of our symbols.
        encoding = None if stream.isatty() or "PYTHONIOENCODING" in os.environ else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:2] in (["run"], ["solve"], ["reproduce"], ["report"], ["compare"]):
        exit_on_interrupt()
        own_the_process()
    sys.exit(execute(sys.argv[1:]))
