"""A claim's evidence as tables and sentences: what was tested, what was needed and what came out."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from shrinklab.reports.model.document import Cell, Estimate, Table, Verdict
from shrinklab.reports.model.rounding import estimate_parts, justified_digits, number_text
from shrinklab.reports.model.summary import Summary, is_setting
from shrinklab.reports.model.text import counted, sentences

from .results import Agreement, Effect, Finding, Role, Simulation

_ROLES = {"rule": "Rule", "control": "Control", "counter": "Where the wording fails"}
RESULTS = {"supported": "met", "inconclusive": "not met", "contradicted": "refuted"}
"""For a single test or a control. The words of a verdict are kept for a claim, where its status stands beside them."""
_QUOTED = 3


def effect_name(summary: Summary, effect: Effect) -> str:
    """What was measured, and where, as in "Risk: Lasso − Ridge · s = 50"."""
    row, other, sign = effect.row, effect.other_row, " ÷ " if effect.ratio else " − "
    names = dict.fromkeys(filter(None, (effect.measure, effect.other_measure)))
    what = sign.join(map(summary.label, names)) + " (log)" * effect.log
    fields = summary.identifying_fields()
    if other is not None:
        differing = [field for field in fields if summary.text[field][row] != summary.text[field][other]]
        fields = [field for field in fields if field not in differing]
        sides = [summary.name(side, differing) for side in (row, other)]
        sides = [f"({side})" if {*",="} & {*side} else side for side in sides]
        what += f": {sign.join(sides)}" * bool(differing)
    return " · ".join(filter(None, (what, summary.name(row, sorted(fields, key=is_setting)))))


def _estimate(value: float, se: float | None, partial: bool = False) -> Estimate:
    if se is None or se <= 1e-12 * abs(value):
        return Estimate(value, None if se is None else 0.0, partial=partial)
    return Estimate(value, se, justified_digits([value], [se])[0], partial=partial)


def _quoted(value: float, se: float | None) -> str:
    mean, spread = estimate_parts(_estimate(value, se))
    return sentences(mean, spread.replace("(0)", "").replace("(", "(SE ")).replace("-", "−")


def _needed(low: float, high: float) -> str:
    least, most = (number_text(end, figures=4).replace("-", "−") for end in (low, high))
    return f"> {least}" if high == math.inf else f"< {most}" if low == -math.inf else f"{least} to {most}"


def findings_table(name: str, summary: Summary, findings: Sequence[Finding]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    given = any(finding.given_mle for finding in findings)
    controls = Counter(finding.group for finding in findings if finding.role == "control")
    numbers = {group: f" {number}" for number, group in enumerate(controls, 1) if len(controls) > 1}
    for finding in findings:
        effect, mle = finding.effect, finding.given_mle
        partial = any(summary.partial[row] for row in (effect.row, effect.other_row) if row is not None)
        rows.append(
            (
                _ROLES[finding.role] + numbers.get(finding.group, "") * (finding.role == "control"),
                finding.says or None,
                effect_name(summary, effect),
                _estimate(effect.value, effect.se, partial),
                *[_estimate(mle.value, mle.se) if mle else None] * given,
                effect.count,
                _needed(*finding.allowed),
                "withheld" if finding.withheld else RESULTS[finding.verdict],
            )
        )
    columns = ("Part", "Test", "Measured", "Effect (SE)", *["Where the MLE exists"] * given, "Replications")
    reasons = dict.fromkeys(finding.withheld for finding in findings if finding.withheld)
    partly = any(finding.role == "control" and finding.verdict == "supported" for finding in findings)
    caption = sentences(
        "A control is met only if all its tests are." * (partly and controls.total() > 1),
        *(f"A result is withheld because {reason}." for reason in reasons),
    )
    return Table(f"{name}-tests", "Tests", (*columns, "Needed", "Result"), tuple(rows), 3, 2, (), caption, listing=True)


def gaps_table(name: str, agreement: Agreement) -> Table:
    rows = tuple(
        (_ROLES[gap.role], gap.what, Estimate(gap.value), Estimate(gap.tolerance), RESULTS[gap.verdict])
        for gap in agreement.gaps
    )
    columns, title = ("Part", "Compared", "Gap", "Tolerance", "Result"), counted(agreement.data_sets, "data set")
    return Table(f"{name}-tests", f"Tests, on {title}", columns, rows, keys=2, grouped=1, listing=True)


def measurements_table(name: str, agreement: Agreement) -> Table | None:
    parts = {_ROLES["counter"]: agreement.counter, "Also measured": agreement.facts}
    rows = tuple((part, one.what, _estimate(one.value, one.se)) for part, own in parts.items() for one in own)
    if not agreement.counter:
        plain = tuple(row[1:] for row in rows)
        table = Table(f"{name}-values", "Measurements", ("Quantity", "Value (SE)"), plain, listing=True)
        return table if rows else None
    return Table(f"{name}-values", "Measurements", ("Part", "Quantity", "Value (SE)"), rows, 2, 1, listing=True)


def highlights(evidence: Simulation | Agreement | None, role: Role) -> tuple[tuple[str, str], ...]:
    """A few results of the rule or the counter case, each named and quoted. Tests that were not met come first."""
    if evidence is None:
        return ()
    if isinstance(evidence, Agreement):
        if role == "counter":
            return tuple((one.what, _quoted(one.value, one.se)) for one in evidence.counter[:_QUOTED])
        return tuple(_gap_highlights(evidence)[:_QUOTED])
    summary = Summary(evidence.results)
    own = [finding for finding in evidence.findings if finding.role == role and finding.effect.count]
    firsts = {finding.says: finding for finding in reversed(own)}.values()
    own.sort(key=lambda finding: (finding.verdict == "supported", finding not in firsts))
    return tuple(
        (
            effect_name(summary, finding.effect)
            + f" · needed {_needed(*finding.allowed)}" * (finding.verdict != "supported"),
            _quoted(finding.effect.value, finding.effect.se),
        )
        for finding in own[:_QUOTED]
    )


def _gap_highlights(agreement: Agreement) -> list[tuple[str, str]]:
    gaps = [gap for gap in agreement.gaps if gap.role == "rule"]
    if missed := [gap for gap in gaps if gap.verdict != "supported"]:
        return [(gap.what, _quoted(gap.value, None)) for gap in missed]
    largest = max((gap.value for gap in gaps), default=math.nan)
    what = f"Largest gap in {counted(len(gaps), 'test')} on {counted(agreement.data_sets, 'data set')}"
    return [(what, _quoted(largest, None))]


def gaps_summary(agreement: Agreement) -> str:
    def part(role: Role, result: Verdict, extreme: str, pick: Callable[..., float]) -> str:
        gaps = [gap for gap in agreement.gaps if gap.role == role]
        share = f"{sum(gap.verdict == result for gap in gaps)} of {counted(len(gaps), 'test')} {RESULTS[result]}"
        value = _quoted(pick((gap.value for gap in gaps), default=math.nan), None)
        return f"{_ROLES[role]}: {share}, {extreme} gap {value}."

    return f"{part('rule', 'supported', 'largest', max)} {part('control', 'contradicted', 'smallest', min)}"
