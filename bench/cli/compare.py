"""`shrinklab compare`."""

from argparse import Namespace

from shrinklab.bench.api.comparing import saved_comparisons
from shrinklab.reports.render.terminal import print_table

from .flags import nearby


def main(options: Namespace) -> int:
    how = options.reference, options.measures, options.ratio, options.digits
    for saved in saved_comparisons(options.name, options.out, *how):
        print_table(saved.table, everything=True)
        print(f"\nSaved as {nearby(saved.stem)}.tex, .md and .csv\n")
    return 0
