"""`shrinklab compare`."""

from argparse import Namespace

from ...reports.comparison import comparison_table
from ...reports.latex import table_latex
from ...reports.markdown import table_markdown
from ...reports.spreadsheet import frame_csv
from ...reports.terminal import print_table
from .. import history
from ..api import comparisons, tidy_comparison
from ..console import say
from ..errors import InputError
from ..files import file_name, write_atomically
from ..report_folder import folder_of
from ..store import Store
from .shared import nearby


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
