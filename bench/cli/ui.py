"""`shrinklab ui`."""

from argparse import Namespace

from shrinklab.bench import workflow
from shrinklab.bench.common.console import say
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.ui import serve


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    name = workflow.find(store, options.name).plan.name
    workflow.report(store, workflow.find(store, name), force=False)  # this brings MLflow up to date, if it is not
    return serve(store.out, name, options.port)
