"""`shrinklab compare`."""

from argparse import Namespace

from shrinklab.bench.analysis.comparison import comparisons
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import distinct_name
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.plans import load_plan
from shrinklab.bench.store.report_folder import add_to_report, folder_of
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
    stored = load_plan(store, options.name, [Plan])
    folder = folder_of(store, stored)
    for comparison in comparisons(store, stored, options.reference, options.measures):
        table = comparison_table(comparison.differences, comparison.results, comparison.measure, options.digits)
        print_table(table, everything=True)
        stem = f"compare-{distinct_name(comparison.measure)}"
        texts = {
            "csv": frame_csv(comparison.tidy()),
            "md": table_markdown(table),
            "tex": table_latex(table),
        }
        add_to_report(store, folder, {f"{stem}.{suffix}": text for suffix, text in texts.items()})
        print(f"\nSaved as {nearby(folder) / stem}.tex, .md and .csv\n")
    return 0
