"""`shrinklab init`."""

import shlex
from argparse import Namespace
from pathlib import Path

from shrinklab.bench.api.options import init


def main(options: Namespace) -> int:
    folder = Path(options.folder)
    for path, is_new in init(folder).items():
        print(f"wrote  {path}" if is_new else f"kept   {path}, which is there already")
    place = f"./{folder}" if str(folder).startswith("-") else str(folder)
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(place)} && "
    print(f"\nNext:  {enter}shrinklab run study=first")
    return 0
