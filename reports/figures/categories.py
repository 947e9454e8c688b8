"""Fields as evenly spaced categories on an axis, and the fields that are left for the panels."""

from collections.abc import Sequence

from shrinklab.reports.model.document import Axis
from shrinklab.reports.model.labels import key_label
from shrinklab.reports.model.results import GROUPS, is_setting
from shrinklab.reports.model.rounding import MISSING
from shrinklab.reports.model.summary import Rows, Summary

_NAMED = (*GROUPS, "case", "method")


def categories(summary: Summary, rows: Rows, fields: Sequence[str]) -> tuple[Axis, dict[int, int]]:
    """An axis for one field's values, or for the names that several give; and each row's place on it."""
    if len(fields) != 1:
        names, label = {row: summary.name(row, fields) for row in rows}, ""
    else:
        [key] = fields
        if key in summary.numeric_keys():
            rows = sorted(rows, key=lambda row: (summary.raw[key][row] is None, summary.raw[key][row] or 0))
        names, label = {row: summary.text[key][row] or MISSING for row in rows}, "" if key in _NAMED else key_label(key)
    order = list(dict.fromkeys(names.values()))
    return Axis(label, categories=tuple(order)), {row: order.index(name) for row, name in names.items()}


def other_fields(summary: Summary, rows: Rows, used: Sequence[str]) -> tuple[list[str], list[str]]:
    """The fields of the settings, and those of the methods, that these neither are nor move in step with."""
    of_settings = [field for field in used if is_setting(field)]
    moving = {*used, *(field for key in used if key not in GROUPS for field in summary.linked_fields(rows, key))}
    for field in summary.settings:
        if field != "design" and not summary.determines(["design"], field, rows):
            moving |= {field} if summary.determines(["design", *of_settings], field, rows) else set()
    methods = summary.methods if "method" in moving - set(used) else summary.name_fields
    settings, methods = ([field for field in family if field not in moving] for family in (summary.settings, methods))
    return summary.label_fields(rows, settings), summary.label_fields(rows, methods)
