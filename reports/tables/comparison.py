"""The table of paired differences, or ratios, against a reference method."""

import math
from dataclasses import replace

lazy import pandas as pd

from shrinklab.reports.model.document import Cell, Estimate, Table
from shrinklab.reports.model.results import SweepResults
from shrinklab.reports.model.rounding import justified_digits
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import sentences

from .summary import cell_table

_OTHERS = {"won": "Draws won", "median_ratio": "Median ratio"}


def comparison_table(frame: pd.DataFrame, results: SweepResults, measure: str, digits: int | None = None) -> Table:
    """Each method against its reference, with the references themselves, and ties with the best marked.

    `frame` has the columns `row` and `reference_row` (rows of the summary), `pairs`, `difference` or `ratio`, `se`,
    `low` and `high` for the 95% interval, `reading` and `marks`; and `won` and maybe `median_ratio`, each with its
    `_se` and `_marks`.
    """
    summary = Summary(results)
    references = list(dict.fromkeys(frame["reference_row"].tolist()))
    frame = frame[frame["row"] != frame["reference_row"]]
    rows = frame["row"].tolist()
    means = summary.estimates(measure, references + rows, digits)
    methods = summary.label_fields(summary.rows, summary.name_fields)
    names = [_reference_name(summary, *pair, methods) for pair in zip(rows, frame["reference_row"], strict=True)]
    against = set(names)
    effect = "ratio" if "ratio" in frame else "difference"
    places = justified_digits(frame[effect].tolist(), frame["se"].tolist())
    others = {name: heading for name, heading in _OTHERS.items() if name in frame and frame[name].notna().any()}
    beside = list(zip(*(_estimates(frame, name, digits) for name in others), strict=True)) or [()] * len(rows)

    lines: list[tuple[int, list[Cell]]] = [
        (row, [means.get(row), None, None, None, "reference", *[None] * len(others), None])
        for row in references
        if row not in rows
    ]
    for pair, justified, name, more in zip(frame.to_dict("records"), places, names, beside, strict=True):
        row, reference = int(pair["row"]), int(pair["reference_row"])
        place = justified if digits is None else digits
        partial = pair["pairs"] < min(results.asked[row], results.asked[reference])
        difference = Estimate(pair[effect], pair["se"], place, partial=partial, mark=pair["marks"])
        interval = [Estimate(pair[end], digits=place, mark=pair["marks"]) for end in ("low", "high")]
        verdict = pair["reading"] + (f" ({name})" if len(against) > 1 else "")
        lines.append((row, [means.get(row), difference, *interval, verdict, *more, int(pair["pairs"])]))

    label = summary.label(measure)
    columns = [label, effect.capitalize(), "95% from", "95% to", "Reading", *others.values(), "Pairs"]
    pairs = set(frame["pairs"].tolist())
    if len(pairs) == 1:
        columns, lines = columns[:-1], [(row, values[:-1]) for row, values in lines]
    title = f"{label} against {min(against) if len(against) == 1 else 'the reference of each setting'}"
    caption = sentences(
        f"Estimate (SE). A {effect} is the row {'over' if effect == 'ratio' else 'less'} its reference, on the same",
        f"{min(pairs):,} draws." if len(pairs) == 1 else "draws.",
        f"It is unclear when its 95% interval includes {'one' if effect == 'ratio' else 'zero'} or cannot be trusted.",
        "A tied draw counts as half won." if "won" in others else "",
        "The median ratio is that of the ratios within each draw." if "median_ratio" in others else "",
    )
    return replace(cell_table(summary, f"compare-{measure}", title, columns, lines), caption=caption)


def _estimates(frame: pd.DataFrame, name: str, digits: int | None) -> list[Estimate | None]:
    values, ses = frame[name].tolist(), frame[f"{name}_se"].tolist()
    places = justified_digits(values, ses) if digits is None else [digits] * len(values)
    rows = zip(values, ses, places, frame[f"{name}_marks"], strict=True)
    return [None if math.isnan(value) else Estimate(value, se, place, mark=mark) for value, se, place, mark in rows]


def _reference_name(summary: Summary, row: int, reference: int, methods: list[str]) -> str:
    """Its method, its setting or both: whichever differ from the row's."""
    settings = [field for field in summary.settings if summary.text[field][row] != summary.text[field][reference]]
    same_method = summary.key(row, summary.methods) == summary.key(reference, summary.methods)
    return summary.name(reference, settings if same_method else methods + settings)
