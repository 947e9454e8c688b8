"""`shrinklab delete`. It asks nothing, so that it works in a script."""

from argparse import Namespace

from shrinklab.bench.common.console import say
from shrinklab.bench.housekeeping.delete import delete
from shrinklab.bench.store.store import Store


def main(options: Namespace) -> int:
    print(delete(Store(options.out, say), options.name, options.dry_run))
    return 0
