"""`shrinklab merge`."""

import shlex
from argparse import Namespace
from pathlib import Path

from shrinklab.bench.common.console import say
from shrinklab.bench.housekeeping.arrivals import arrivals
from shrinklab.bench.housekeeping.merge import merge
from shrinklab.bench.planning.words import folder_flags
from shrinklab.bench.store.store import Store


def main(options: Namespace) -> int:
    store = Store(options.out, say)
    merged = merge(store, [Path(source) for source in options.sources])
    print(arrivals(store, merged, options.out))
    print(f"Next: shrinklab report {shlex.quote(merged[-1].latest.outline.name)}{folder_flags(out=options.out)}")
    return 0
