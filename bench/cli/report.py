"""`shrinklab report`."""

import shlex
from argparse import Namespace
from dataclasses import replace

from shrinklab.bench import workflow
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.sweep import with_layout
from shrinklab.bench.planning.words import folder_flags
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import Layout

from .flags import layout_of
from .outcome import print_report


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    stored = workflow.find(store, options.name)
    if options.list:
        _list_plans(store, [stored.plan.name] if options.name else store.names(), folder_flags(out=options.out))
        return 0
    if isinstance(stored.plan, Plan):
        stored = replace(stored, plan=with_layout(stored.plan, layout_of(options)))
    elif layout_of(options) != Layout():
        raise InputError("--rows, --columns, --measures and --digits lay out a sweep's table; claims have their own.")
    print_report(workflow.report(store, stored, asked=options.measures), options)
    return 0


def _list_plans(store: Store, names: list[str], flags: str) -> None:
    for name in names:
        print(name)
        for plan_id in filter(store.read_plan, reversed(store.plan_ids(name))):
            plan = workflow.find(store, plan_id).plan
            print(f"  {plan_id}  shrinklab {shlex.join([plan.command, *plan.arguments])}{flags}")
