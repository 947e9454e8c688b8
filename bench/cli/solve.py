"""`shrinklab solve`."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search
lazy from shrinklab.bench.execution.pool import RunOptions
lazy from shrinklab.bench.solving import solve

lazy from .outcome import print_report


def main(options: Namespace) -> int:
    search = plan_search(options.words, Library(options.conf))
    for note in search.plan.notes:
        say(note)

    done = solve(search, RunOptions(options.out, options.jobs, options.scheduler))
    return print_report(done, options, search.plan.notes)
