"""`shrinklab report`."""

from argparse import Namespace
from dataclasses import replace

from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import Layout
lazy from shrinklab.bench import workflow
lazy from shrinklab.bench.planning.sweep import with_layout

from .flags import layout_of
from .listing import list_plans
lazy from .outcome import print_report


def main(options: Namespace) -> int:
    if options.list:
        return list_plans(options)

    store = Store(options.out, say)
    stored = workflow.find(store, options.name)
    if isinstance(stored.plan, Plan):
        stored = replace(stored, plan=with_layout(stored.plan, layout_of(options)))
    elif layout_of(options) != Layout():
        raise InputError("--rows, --columns, --measures and --digits lay out a sweep's table; claims have their own.")
    print_report(workflow.report(store, stored, asked=options.measures), options)
    return 0
