"""`shrinklab solve`."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search


def main(options: Namespace) -> int:
    search = plan_search(options.words, Library(options.conf))
    for note in search.plan.notes:
        say(note)

    from shrinklab.bench.execution.pool import RunOptions  # only a valid plan is worth the imports
    from shrinklab.bench.solving import solve

    from .outcome import print_report

    done = solve(search, RunOptions(options.out, options.jobs, options.scheduler))
    return print_report(done, options, search.plan.notes)
