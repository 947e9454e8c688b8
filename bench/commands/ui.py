"""`shrinklab ui`."""

from argparse import Namespace

from .. import history
from ..console import say
from ..plan import Plan
from ..store import Store
from ..sweep import report_sweep
from ..tracking.ui import serve


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    stored = history.find(store, history.find(store, options.name).plan.name)
    if isinstance(stored.plan, Plan):  # this brings MLflow up to date, if it is not
        report_sweep(store, stored, stored.plan, force=False)
    else:
        from ..claims.reproduction import report_chapter

        report_chapter(store, stored, stored.plan, force=False)
    return serve(store.out, stored.plan.name, options.port)
