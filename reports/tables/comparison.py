"""The table of paired differences against a reference method."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from shrinklab.reports.model.document import Cell, Estimate, Table
from shrinklab.reports.model.results import SweepResults
from shrinklab.reports.model.rounding import justified_digits
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import sentences

from .summary import cell_table

if TYPE_CHECKING:
    import pandas as pd


def comparison_table(frame: pd.DataFrame, results: SweepResults, measure: str, digits: int | None = None) -> Table:
    """Each method less its reference, with the references themselves, and ties with the best marked.

    `frame` has the columns `row` and `reference_row` (rows of the summary), `pairs`, `difference`, `se`, `low` and
    `high` for the 95% interval, `reading` and `marks`.
    """
    summary = Summary(results)
    references = list(dict.fromkeys(frame["reference_row"].tolist()))
    frame = frame[frame["row"] != frame["reference_row"]]
    rows = frame["row"].tolist()
    means = summary.estimates(measure, references + rows, digits)
    methods = summary.label_fields(summary.rows, summary.name_fields)
    names = [_reference_name(summary, *pair, methods) for pair in zip(rows, frame["reference_row"], strict=True)]
    against = set(names)
    places = justified_digits(frame["difference"].tolist(), frame["se"].tolist())

    lines: list[tuple[int, list[Cell]]] = [
        (row, [means.get(row), None, None, None, "reference", None]) for row in references if row not in rows
    ]
    for pair, justified, name in zip(frame.to_dict("records"), places, names, strict=True):
        row, reference = int(pair["row"]), int(pair["reference_row"])
        place = justified if digits is None else digits
        partial = pair["pairs"] < min(results.asked[row], results.asked[reference])
        difference = Estimate(pair["difference"], pair["se"], place, partial=partial, mark=pair["marks"])
        interval = [Estimate(pair[end], digits=place, mark=pair["marks"]) for end in ("low", "high")]
        verdict = pair["reading"] + (f" ({name})" if len(against) > 1 else "")
        lines.append((row, [means.get(row), difference, *interval, verdict, int(pair["pairs"])]))

    label = summary.label(measure)
    columns = [label, "Difference", "95% from", "95% to", "Reading", "Pairs"]
    pairs = set(frame["pairs"].tolist())
    if len(pairs) == 1:
        columns, lines = columns[:-1], [(row, values[:-1]) for row, values in lines]
    title = f"{label} against {min(against) if len(against) == 1 else 'the reference of each setting'}"
    caption = sentences(
        "Mean (SE). A difference is the row less its reference, on the same",
        f"{min(pairs):,} draws." if len(pairs) == 1 else "draws.",
        "It is unclear when its 95% interval includes zero or cannot be trusted.",
    )
    return replace(cell_table(summary, f"compare-{measure}", title, columns, lines), caption=caption)


def _reference_name(summary: Summary, row: int, reference: int, methods: list[str]) -> str:
    """Its method, its setting or both: whichever differ from the row's."""
    settings = [field for field in summary.settings if summary.text[field][row] != summary.text[field][reference]]
    same_method = summary.key(row, summary.methods) == summary.key(reference, summary.methods)
    return summary.name(reference, settings if same_method else methods + settings)
