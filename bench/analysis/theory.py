"""What a report says of `measure=theory`: which values are exact, which are limits, and why some cells have none."""

from collections.abc import Iterator

from shrinklab.bench.planning.plan import Plan
from shrinklab.reports.model.text import listed


def theory_notes(plan: Plan) -> Iterator[str]:
    cells = [(cell.estimator.name, cell.theory) for _, cell in plan.cells() if cell.theory]
    kinds = {True: "is exact", False: "is a limit as n and p grow together, and so an approximation here,"}
    said = []
    for is_exact, kind in kinds.items():
        if formulas := {one.formula: None for _, one in cells if one.values and one.is_exact == is_exact}:
            said.append(f"Theory {kind} for {listed(list(formulas))}.")
    if said:
        yield " ".join(said)
    lacking: dict[str, list[str]] = {}
    for name, one in cells:
        if one.why_not:
            lacking.setdefault(one.why_not, []).append(name)
    if lacking:
        reasons = "; ".join(f"{why} ({', '.join(dict.fromkeys(names))})" for why, names in lacking.items())
        share = f"{sum(map(len, lacking.values())):,} of {len(cells):,} cells" if said else "any cell"
        yield f"There is no theory for {share}: {reasons}."
