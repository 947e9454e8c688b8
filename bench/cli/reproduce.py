"""`shrinklab reproduce`."""

from __future__ import annotations

import shlex
from argparse import Namespace
from typing import TYPE_CHECKING

from shrinklab.bench.claims.planning import plan_chapter
from shrinklab.bench.common.console import say
from shrinklab.bench.planning.library import Library

from .flags import folder_flags, nearby

if TYPE_CHECKING:
    from shrinklab.bench.claims.reproduction import Reproduced


def main(options: Namespace) -> int:
    chapter, resources = plan_chapter(options.words, Library(options.conf))

    # Only a valid plan is worth the imports.
    from shrinklab.bench.claims.reproduction import run_chapter
    from shrinklab.bench.execution.preview import preview
    from shrinklab.bench.session import RunOptions
    from shrinklab.bench.store.store import Store

    venue = RunOptions(options.out, options.jobs, options.scheduler)
    if not options.dry_run:
        return print_chapter(run_chapter(chapter, resources, venue), options)
    if chapter.claims:
        preview([planned.plan for planned in chapter.claims], resources, venue)
    if chapter.errands:
        store = Store(venue.out, say)
        lacking = sum(store.read_document(errand.key) is None for errand in chapter.errands)
        print(f"Identities and exhibits: {lacking} of {len(chapter.errands)} to compute.")
    return 0


def print_chapter(reproduced: Reproduced, options: Namespace) -> int:
    """The verdicts, any failures, and what to type next. Returns 1 if a whole cell or an errand failed."""
    from shrinklab.reports.claims.verdicts import tally_line, terminal_table
    from shrinklab.reports.render.terminal import print_table

    from .printing import print_failures

    results = reproduced.results
    print_table(terminal_table(results.claims), everything=True)
    status = print_failures(list(results.sweeps.values()), options)
    for errand, message in reproduced.failed.items():
        say(f"\nCould not compute the {errand.kind} {errand.name}. {message}")
    print(f"\n{tally_line(results.claims)}")
    print(f"\nReport: {nearby(reproduced.folder) / 'index.html'}")
    if lacking := sum(bool(claim.missing) for claim in results.claims):
        print(f"Next:   {results.command}{folder_flags(options, 'out', 'conf')}  # {lacking} of them lack results")
    elif results.sweeps:
        print(f"Next:   shrinklab ui {shlex.quote(results.name)}{folder_flags(options, 'out')}")
    else:
        print(f"Next:   shrinklab reproduce{folder_flags(options, 'out', 'conf')}")
    return int(status or bool(reproduced.failed))
