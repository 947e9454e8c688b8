"""How a sweep ends on the terminal."""

import shlex
from argparse import Namespace
from collections.abc import Sequence

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.plan import describe
from shrinklab.bench.sweep import Reported
from shrinklab.reports.model.results import SweepResults
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.sweep import sweep_table

from .flags import folder_flags, nearby

_FAILURES_SHOWN = 10


def print_sweep(reported: Reported, options: Namespace, said: Sequence[str] = ()) -> int:
    """The table, any failures, and what to type next. Returns 1 if every fit of some cell failed."""
    results = reported.results
    print_table(sweep_table(results, reported.layout))
    for note in results.notes:
        if note not in said:
            say(note)
    status = print_failures([results], options)
    name, out = "" if results.name == "sweep" else f" {shlex.quote(results.name)}", folder_flags(options, "out")
    print(f"\nReport: {nearby(reported.folder) / 'index.html'}")
    print(f"Next:   shrinklab ui{name}{out}")
    if results.tied.any(axis=None):
        print(f"        shrinklab compare{name}{out}")
    return status


def print_failures(sweeps: Sequence[SweepResults], options: Namespace) -> int:
    failures = [(results, failure) for results in sweeps for failure in results.failures]
    for results, failure in failures[:_FAILURES_SHOWN]:
        cell = describe(results.summary.loc[failure.row].dropna().to_dict(), results.swept)
        say(f"\n{failure.count} of {results.asked[failure.row]} fits failed for {cell}. The first: {failure.message}")
        say(f"  {failure.replay}{folder_flags(options, 'out', 'conf')}")
    if len(failures) > _FAILURES_SHOWN:
        say(f"\nFits failed in {len(failures) - _FAILURES_SHOWN} more cells, which the report lists.")
    return int(any(failure.count == results.asked[failure.row] for results, failure in failures))
