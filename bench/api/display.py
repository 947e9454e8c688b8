"""Results in a notebook: a DataFrame that shows itself as the report's table, with its SEs, stars and marks."""

import pandas as pd

from shrinklab.bench.common.console import in_notebook
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.html import table_html


class _Shown(pd.DataFrame):
    """Whatever is made from it is a plain DataFrame, and it shows as one itself once it has been changed."""

    _metadata = ["_shown"]  # noqa: RUF012
    _shown: tuple[pd.DataFrame, str]

    def _repr_html_(self) -> str | None:
        original, html = getattr(self, "_shown", (None, ""))
        return html if self.equals(original) else super()._repr_html_()


def shown_as(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    """The frame itself, outside a notebook."""
    if not in_notebook():
        return frame
    shown = _Shown(frame.copy())
    shown._shown = frame, table_html(table)
    return shown
