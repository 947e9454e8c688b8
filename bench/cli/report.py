"""`shrinklab report`."""

import shlex
from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.sweep import with_layout
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.store import Store
from shrinklab.bench.sweep import report_sweep
from shrinklab.reports.model.results import Layout

from .flags import layout_of
from .printing import print_sweep


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    stored = history.find(store, options.name)
    if options.list:
        _list_plans(store, [stored.plan.name] if options.name else store.names())
    elif isinstance(stored.plan, Plan):
        print_sweep(report_sweep(store, stored, with_layout(stored.plan, layout_of(options))), options)
    elif layout_of(options) != Layout():
        raise InputError("--rows, --columns, --measures and --digits lay out a sweep's table; claims have their own.")
    else:
        from shrinklab.bench.claims.reproduction import report_chapter

        from .reproduce import print_chapter

        print_chapter(report_chapter(store, stored, stored.plan), options)
    return 0


def _list_plans(store: Store, names: list[str]) -> None:
    for name in names:
        print(name)
        for plan_id in filter(store.read_plan, reversed(store.history(name))):
            plan = history.find(store, plan_id).plan
            command = "run" if isinstance(plan, Plan) else "reproduce"
            print(f"  {plan_id}  shrinklab {shlex.join([command, *plan.arguments])}")
