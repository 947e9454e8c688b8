"""A claim's evidence as tables and sentences: what was tested, what was needed and what came out."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from shrinklab.reports.model.document import Cell, Estimate, Table, Verdict
from shrinklab.reports.model.results import is_setting
from shrinklab.reports.model.rounding import estimate_parts, justified_digits, number_text
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, counted, sentences

from .results import Agreement, Effect, Finding, Role, Simulation

_ROLES = {"rule": "Rule", "control": "Control", "counter": "Where the wording fails"}
RESULTS = {"supported": "met", "inconclusive": "not met", "contradicted": "refuted"}
"""For a single test or a control. The words of a verdict are kept for a claim, where its status stands beside them."""
_QUOTED = 3


def effect_name(summary: Summary, effect: Effect) -> str:
    """What was measured, and where, as in "Risk: Lasso − Ridge · s = 50"."""
    row, other, sign = effect.row, effect.other_row, " ÷ " if effect.ratio else " − "
    names = dict.fromkeys(filter(None, (effect.measure, effect.other_measure)))
    what = sign.join(map(summary.label, names)) + (" (log)" if effect.log else "")
    fields = summary.identifying_fields()
    if other is not None:
        differing = [field for field in fields if summary.text[field][row] != summary.text[field][other]]
        fields = [field for field in fields if field not in differing]
        sides = [summary.name(side, differing) for side in (row, other)]
        sides = [f"({side})" if {*",="} & {*side} else side for side in sides]
        what += f": {sign.join(sides)}" if differing else ""
    return " · ".join(filter(None, (what, summary.name(row, sorted(fields, key=is_setting)))))


def _estimate(value: float, se: float | None, partial: bool = False, mark: str = "") -> Estimate:
    if se is None or se <= 1e-12 * abs(value):
        return Estimate(value, None if se is None else 0.0, partial=partial, mark=mark)
    return Estimate(value, se, justified_digits([value], [se])[0], partial=partial, mark=mark)


def _quoted(value: float, se: float | None) -> str:
    mean, spread = estimate_parts(_estimate(value, se))
    return sentences(mean, spread.replace("(0)", "").replace("(", "(SE ")).replace("-", "−")


def _needed(low: float, high: float) -> str:
    least, most = (number_text(end, figures=4).replace("-", "−") for end in (low, high))
    return f"> {least}" if high == math.inf else f"< {most}" if low == -math.inf else f"{least} to {most}"


def findings_table(name: str, summary: Summary, findings: Sequence[Finding]) -> Table:
    """The tests of a Monte Carlo claim: each effect, what was needed of it, and the result."""
    rows: list[tuple[Cell, ...]] = []
    given = any(finding.given_mle for finding in findings)
    controls = Counter(finding.group for finding in findings if finding.role == "control")
    for finding in findings:
        effect, mle, part = finding.effect, finding.given_mle, _ROLES[finding.role]
        if finding.role == "control" and len(controls) > 1:
            part += f" {list(controls).index(finding.group) + 1}"
        partial = any(summary.partial[row] for row in (effect.row, effect.other_row) if row is not None)
        effects: list[Cell] = [_estimate(effect.value, effect.se, partial, effect.mark)]
        if given:
            effects.append(_estimate(mle.value, mle.se, mark=mle.mark) if mle else None)
        result = "withheld" if finding.withheld else RESULTS[finding.verdict]
        keys = (part, finding.says or None, effect_name(summary, effect))
        rows.append((*keys, *effects, effect.count, _needed(*finding.allowed), result))
    effect_columns = ("Effect (SE)", "Where the MLE exists") if given else ("Effect (SE)",)
    columns = ("Part", "Test", "Measured", *effect_columns, "Replications", "Needed", "Result")
    reasons = dict.fromkeys(finding.withheld for finding in findings if finding.withheld)
    partly = any(finding.role == "control" and finding.verdict == "supported" for finding in findings)
    caption = sentences(
        "A control is met only if all its tests are." if partly and controls.total() > 1 else "",
        *(f"A result is withheld because {reason}." for reason in reasons),
    )
    return Table(f"{name}-tests", "Tests", columns, tuple(rows), keys=3, grouped=2, caption=caption, listing=True)


def gaps_table(name: str, agreement: Agreement) -> Table:
    """The tests of an identity: each gap, its tolerance, and the result."""
    rows = tuple(
        (_ROLES[gap.role], gap.what, Estimate(gap.value), Estimate(gap.tolerance), RESULTS[gap.verdict])
        for gap in agreement.gaps
    )
    columns, title = ("Part", "Compared", "Gap", "Tolerance", "Result"), counted(agreement.data_sets, "data set")
    return Table(f"{name}-tests", f"Tests, on {title}", columns, rows, keys=2, grouped=1, listing=True)


def measurements_table(name: str, agreement: Agreement) -> Table | None:
    """What was measured beside an identity's tests, under the heading of each part if there is a counter case."""
    parts = {_ROLES["counter"]: agreement.counter, "Also measured": agreement.facts}
    rows = tuple((part, one.what, _estimate(one.value, one.se)) for part, values in parts.items() for one in values)
    table = Table(f"{name}-values", "Measurements", ("Part", "Quantity", "Value (SE)"), rows, listing=True)
    if agreement.counter:
        return replace(table, keys=2, grouped=1)
    return replace(table, columns=table.columns[1:], rows=tuple(row[1:] for row in rows)) if rows else None


def highlights(evidence: Simulation | Agreement | None, role: Role) -> tuple[tuple[str, str], ...]:
    """A few results of the rule or the counter case, each named and quoted. Tests that were not met come first."""
    if evidence is None:
        return ()
    if isinstance(evidence, Agreement):
        if role == "counter":
            return tuple((one.what, _quoted(one.value, one.se)) for one in evidence.counter[:_QUOTED])
        return tuple(_gap_highlights(evidence)[:_QUOTED])
    summary = Summary(evidence.results)
    findings = [finding for finding in evidence.findings if finding.role == role and finding.effect.count]
    firsts = {finding.says: finding for finding in reversed(findings)}.values()
    findings.sort(key=lambda finding: (finding.verdict == "supported", finding not in firsts))
    quotes = []
    for finding in findings[:_QUOTED]:
        needed = "" if finding.verdict == "supported" else f" · needed {_needed(*finding.allowed)}"
        effect = finding.effect
        doubt = f" · {MARKED} {effect.mark}" if effect.mark else ""
        value = _quoted(effect.value, effect.se) + (MARKED if effect.mark else "")
        quotes.append((effect_name(summary, effect) + needed + doubt, value))
    return tuple(quotes)


def _gap_highlights(agreement: Agreement) -> list[tuple[str, str]]:
    gaps = [gap for gap in agreement.gaps if gap.role == "rule"]
    if missed := [gap for gap in gaps if gap.verdict != "supported"]:
        return [(gap.what, _quoted(gap.value, None)) for gap in missed]
    largest = max((gap.value for gap in gaps), default=math.nan)
    what = f"Largest gap in {counted(len(gaps), 'test')} on {counted(agreement.data_sets, 'data set')}"
    return [(what, _quoted(largest, None))]


def gaps_summary(agreement: Agreement) -> str:
    """How many tests of the rule were met and how many of the control refuted, with the closest gap of each."""

    def part(role: Role, result: Verdict, extreme: str, pick: Callable[..., float]) -> str:
        gaps = [gap for gap in agreement.gaps if gap.role == role]
        share = f"{sum(gap.verdict == result for gap in gaps)} of {counted(len(gaps), 'test')} {RESULTS[result]}"
        value = _quoted(pick((gap.value for gap in gaps), default=math.nan), None)
        return f"{_ROLES[role]}: {share}, {extreme} gap {value}."

    return f"{part('rule', 'supported', 'largest', max)} {part('control', 'contradicted', 'smallest', min)}"
