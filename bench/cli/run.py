"""`shrinklab run`."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep, with_layout

from .flags import layout_of


def main(options: Namespace) -> int:
    plan, resources = plan_sweep(options.words, Library(options.conf))
    plan = with_layout(plan, layout_of(options))

    # Only a valid plan is worth the imports.
    from shrinklab.bench.execution.preview import preview
    from shrinklab.bench.session import RunOptions
    from shrinklab.bench.sweep import run_sweep

    from .printing import print_sweep

    for note in plan.notes:
        say(note)
    venue = RunOptions(options.out, options.jobs, options.scheduler)
    if options.dry_run:
        preview([plan], resources, venue)
        return 0
    return print_sweep(run_sweep(plan, resources, venue), options, said=plan.notes)
