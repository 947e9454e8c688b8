"""`shrinklab compare`."""

from argparse import Namespace

from shrinklab.bench.api import comparisons, tidy_comparison
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import file_name, write_atomically
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.report_folder import folder_of
from shrinklab.bench.store.store import Store
from shrinklab.reports.render.latex import table_latex
from shrinklab.reports.render.markdown import table_markdown
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.reports.render.terminal import print_table
from shrinklab.reports.tables.comparison import comparison_table

from .flags import nearby


def main(options: Namespace) -> int:
    if options.digits is not None and not 0 <= options.digits <= 15:
        raise InputError(f"--digits {options.digits} is not valid: it should be from 0 to 15.")
    store = Store(options.out, say)
    results, found = comparisons(store, options.name, options.reference, options.measures)
    folder = folder_of(store, history.find(store, results.plan_id))
    for measure, frame in found:
        table = comparison_table(frame, results, measure, options.digits)
        print_table(table, everything=True)
        stem = f"compare-{file_name(measure)}"
        texts = {
            "csv": frame_csv(tidy_comparison(results, measure, frame)),
            "md": table_markdown(table),
            "tex": table_latex(table),
        }
        for suffix, text in texts.items():
            write_atomically(folder / f"{stem}.{suffix}", text.encode())
        print(f"\nSaved as {nearby(folder) / stem}.tex, .md and .csv\n")
    return 0
