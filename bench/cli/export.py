"""`shrinklab export`."""

from argparse import Namespace
from pathlib import Path

from shrinklab.bench.common.console import say
from shrinklab.bench.housekeeping.export import export
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.store import Store


def main(options: Namespace) -> int:
    print(export(Store(options.out, say), options.name, Path(options.file), Library(options.conf), options.force))
    return 0
