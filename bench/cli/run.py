"""`shrinklab run`."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep, with_layout

from .flags import layout_of
lazy from .outcome import run_and_print


def main(options: Namespace) -> int:
    plan, resources = plan_sweep(options.words, Library(options.conf))
    plan = with_layout(plan, layout_of(options))
    for note in plan.notes:
        say(note)

    return run_and_print(plan, resources, options)
