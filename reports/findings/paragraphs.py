"""Choosing two or three findings, and saying what they rest on."""

import re

from shrinklab.reports.model.document import Paragraph
from shrinklab.reports.model.focus import Focus
from shrinklab.reports.model.results import PairedTests
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, PARTIAL, PARTIAL_NOTE, marked_note, sentences

from .changes import spread_sentence, theory_sentences, trend_sentences
from .names import noun
from .winners import Contest
from .zeros import rounded_zeros

_MOST_SENTENCES = 3


def findings(summary: Summary, focus: Focus, tests: PairedTests) -> list[Paragraph]:
    """Who wins, how the measure changes, and how theory does; then a line on the tests and the marks."""
    rows = summary.rows_with(focus.measure, focus.rows)
    if rounded_zeros(summary, focus.measure).issuperset(rows):
        return [Paragraph(f"In every cell, {noun(summary, focus.measure)} is zero but for rounding error.", "lead")]
    marks = [summary.mark(row, [focus.measure]) for row in rows]
    if all(marks) and len(rows) > 1:
        doubt = "; or ".join(dict.fromkeys(marks))
        return [Paragraph(f"Nothing is concluded, since no cell's estimate can be trusted: {doubt}.", "warning")]
    has_contest = bool(focus.contests) and focus.measure in summary.tied
    winners = list(Contest(summary, focus, tests).sentences()) if has_contest else []
    trends, theory = list(trend_sentences(summary, focus, tests.trends)), list(theory_sentences(summary, focus))
    if not trends and (not winners or (len(winners) == 1 and tests.extremes)):
        trends = [spread_sentence(summary, focus, tests)]
    if theory or len(focus.contests) == 1 or any(one.turn is not None for one in tests.trends):
        winners = winners[: _MOST_SENTENCES - len(theory) - len(trends[:1])]
    text = sentences(*[*winners, *trends][: _MOST_SENTENCES - len(theory)], *theory)
    note = sentences(
        "Each setting is tested at 95% over all its methods, so up to one true tie in twenty may show a winner."
        if has_contest and len(focus.contests) > 1
        else "",
        PARTIAL_NOTE if PARTIAL in text else "",
        marked_note(marks) if MARKED in text else "",
    )
    return [
        Paragraph(re.sub(" ([=≤≥]) ", "\xa0\\1\xa0", text), "lead"),
        *([Paragraph(note, "caption")] if note else []),
    ]
