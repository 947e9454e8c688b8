"""`shrinklab ui`."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.store import Store
from shrinklab.bench.sweep import report_sweep
from shrinklab.bench.tracking.ui import serve


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    stored = history.find(store, history.find(store, options.name).plan.name)
    if isinstance(stored.plan, Plan):  # this brings MLflow up to date, if it is not
        report_sweep(store, stored, stored.plan, force=False)
    else:
        from shrinklab.bench.claims.reproduction import report_chapter

        report_chapter(store, stored, stored.plan, force=False)
    return serve(store.out, stored.plan.name, options.port)
