"""A claim's evidence as tables and sentences: what was tested, what was needed and what came out."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from shrinklab.reports.model.document import Cell, Estimate, Table
from shrinklab.reports.model.results import is_setting
from shrinklab.reports.model.rounding import estimate_parts, justified_digits, number_text
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import MARKED, counted, sentences

from .results import Agreement, Effect, Finding, Role, Simulation

_ROLES = {"rule": "Rule", "control": "Control", "counter": "Where the wording fails", "limit": "Where it stops"}
RESULTS = {"supported": "met", "inconclusive": "not met", "contradicted": "refuted"}
"""For a single test or a control. The words of a verdict are kept for a claim, where its status stands beside them."""
_QUOTED = 3


def effect_name(summary: Summary, effect: Effect) -> str:
    """What was measured, and where, as in "Risk: Lasso − Ridge · s = 50"."""
    row, other, sign = effect.row, effect.other_row, " ÷ " if effect.ratio else " − "
    names = dict.fromkeys(filter(None, (effect.measure, effect.other_measure)))
    what = (
        sign.join(map(summary.label, names)) + (" (log)" if effect.log else "") + (" lost" if effect.of_losses else "")
    )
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
    for_most = any(finding.most for finding in findings)
    caption = sentences(
        "A control is met only if all its tests are." if partly and controls.total() > 1 and not for_most else "",
        "Where some fits have no MLE, a result stands only if its sign is the same without them." if given else "",
        "A test for most settings is met if more than half of its rows are." if for_most else "",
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


def measurements_table(name: str, agreement: Agreement, z: float) -> Table | None:
    """An identity's counterexample and its limit, each with what was needed of it; and what else was measured."""
    rows: list[tuple[Cell, ...]] = []
    for part, values in ((_ROLES["counter"], agreement.counter), (_ROLES["limit"], agreement.limit)):
        for one in values:
            result = RESULTS["supported" if one.clears(z) else "inconclusive"]
            rows.append((part, one.what, _estimate(one.value, one.se), _needed(one.above, math.inf), result))
    columns = ("Part", "Quantity", "Value (SE)", "Needed", "Result")[: 5 if rows else 3]
    rows += [("Also measured", one.what, _estimate(one.value, one.se), None, None) for one in agreement.facts]
    body = tuple(row[: len(columns)] for row in rows)
    return Table(f"{name}-values", "Measurements", columns, body, keys=2, grouped=1, listing=True) if rows else None


def premises_table(name: str, premises: Sequence[tuple[str, bool]]) -> Table:
    rows = tuple((says, RESULTS["supported" if met else "inconclusive"]) for says, met in premises)
    return Table(f"{name}-premises", "The counterexample's premises", ("Premise", "Result"), rows, listing=True)


def losses_table(name: str, summary: Summary, simulation: Simulation) -> Table | None:
    """What each of two methods loses against the baseline, beside their plain difference."""
    if not simulation.losses:
        return None
    settings, some = [field for field in summary.identifying_fields() if is_setting(field)], simulation.losses[0]
    first, second = (summary.name(effect.row, summary.name_fields) for effect in (some.first, some.second))
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (
            summary.name(loss.gap.row, settings),
            *(
                _estimate(one.value, one.se, mark=one.mark)
                for one in (loss.first, loss.second, loss.gap, loss.difference)
            ),
        )
        for loss in simulation.losses
    )
    columns = ("Setting", f"{first} loses", f"{second} loses", "Difference of the losses", f"{first} − {second}")
    caption = "Estimate (SE). A loss is a method's value here less its own in the baseline, on the same random numbers."
    title = f"{summary.label(some.gap.measure)}: what each method loses"
    return Table(f"{name}-losses", title, columns, rows, caption=caption)


def highlights(evidence: Simulation | Agreement | None, role: Role) -> tuple[tuple[str, str], ...]:
    """A few results of one part, each named and quoted. Tests that were not met come first."""
    if evidence is None:
        return ()
    if isinstance(evidence, Agreement):
        if role == "rule":
            return tuple(_gap_highlights(evidence)[:_QUOTED])
        measurements = evidence.counter if role == "counter" else evidence.limit
        return tuple((one.what, _quoted(one.value, one.se)) for one in measurements[:_QUOTED])
    summary = Summary(evidence.results)
    findings = [finding for finding in evidence.findings if finding.role == role and finding.effect.count]
    quotes = _counts([finding for finding in findings if finding.most])
    findings = [finding for finding in findings if not finding.most]
    firsts = {finding.says: finding for finding in reversed(findings)}.values()
    findings.sort(key=lambda finding: (finding.verdict == "supported", finding not in firsts))
    for finding in findings[:_QUOTED]:
        needed = "" if finding.verdict == "supported" else f" · needed {_needed(*finding.allowed)}"
        effect = finding.effect
        doubt = f" · {MARKED} {effect.mark}" if effect.mark else ""
        value = _quoted(effect.value, effect.se) + (MARKED if effect.mark else "")
        quotes.append((effect_name(summary, effect) + needed + doubt, value))
    return tuple(quotes)


def _counts(findings: Sequence[Finding]) -> list[tuple[str, str]]:
    """In how many of its settings each test is met."""
    tests, quotes = [list(own) for _, own in groupby(findings, lambda finding: finding.test)], []
    for number, own in enumerate(tests, 1):
        met = [finding for finding in own if finding.verdict == "supported"]
        name = f"test {number}" if len(tests) > 1 else "the test"
        quotes.append((f"Settings in which {name} is met", f"{len(met)} of {len(own)}"))
        if marked := sum(bool(finding.effect.mark) for finding in met):
            quotes.append((f"Of those, with a caution ({MARKED}) under Tests", str(marked)))
        if refuted := sum(finding.verdict == "contradicted" for finding in own):
            quotes.append(("Settings in which it is refuted", str(refuted)))
    return quotes


def _gap_highlights(agreement: Agreement) -> list[tuple[str, str]]:
    gaps = [gap for gap in agreement.gaps if gap.role == "rule"]
    if missed := [gap for gap in gaps if gap.verdict != "supported"]:
        return [(gap.what, _quoted(gap.value, None)) for gap in missed]
    largest = max((gap.value for gap in gaps), default=math.nan)
    what = f"Largest relative gap in {counted(len(gaps), 'test')} on {counted(agreement.data_sets, 'data set')}"
    return [(what, _quoted(largest, None))]
