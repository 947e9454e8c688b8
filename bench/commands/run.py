"""`shrinklab run`."""

from argparse import Namespace

from ..config.library import Library
from ..config.planning import plan_sweep, with_layout
from ..console import say
from .shared import layout_of


def main(options: Namespace) -> int:
    plan, workshop = plan_sweep(options.words, Library(options.conf))
    plan = with_layout(plan, layout_of(options))

    # Only a valid plan is worth the imports.
    from ..preview import preview
    from ..session import Venue
    from ..sweep import run_sweep
    from .printing import print_sweep

    for note in plan.notes:
        say(note)
    venue = Venue(options.out, options.jobs, options.scheduler)
    if options.dry_run:
        preview([plan], workshop, venue)
        return 0
    return print_sweep(run_sweep(plan, workshop, venue), options, said=plan.notes)
