"""The commands that run one claim again, and that vary it."""

import shlex
from collections.abc import Sequence

from shrinklab.bench.planning.overrides import parse_overrides

from .book import PlannedClaim

_DOUBLED = ("design.n", "design.p")


def commands(claim_id: str, overrides: Sequence[str], planned: PlannedClaim | None) -> tuple[str, str]:
    """Each has those of the typed overrides that this claim, run alone, would accept. An identity has no plan."""
    words = {key: word for word in overrides for key in parse_overrides([word]) if _applies(key, planned)}
    seed = parse_overrides([words["seed"]])["seed"].values[0] if "seed" in words else 0
    changes = {"seed": f"seed={seed + 1 if isinstance(seed, int) else 0}"} | (_varied(planned) if planned else {})
    start = ["shrinklab", "reproduce", claim_id]
    return shlex.join([*start, *words.values()]), shlex.join([*start, *(words | changes).values()])


def _applies(key: str, planned: PlannedClaim | None) -> bool:
    if planned is None or key == "name":  # under the same name, it would replace the report that it came from
        return key in ("seed", "book")
    known = {name for setting, cell in planned.plan.cells() for name in setting.keys(cell)}
    known |= {f"measure.{name}" for one in planned.plan.settings for part in one.measures for name in part.keys}
    return "." not in key or any(f"{name}.".startswith(f"{key}.") for name in known)


def _varied(planned: PlannedClaim) -> dict[str, str]:
    chosen = {key: f"{key}={value}" for key, value in planned.claim.vary.items() if _applies(key, planned)}
    return chosen or _doubled(planned)


def _doubled(planned: PlannedClaim) -> dict[str, str]:
    """Twice the first size that is the same in every setting, and that no test selects by."""
    selectors = [one for check in planned.claim.checks for one in (check.at, check.of, check.against, check.baseline)]
    named = {key for selector in selectors for key in selector or ()}
    for key in (key for key in _DOUBLED if key not in named):
        first, *others = {setting.design.keys.get(key.partition(".")[2]) for setting in planned.plan.settings}
        if isinstance(first, int) and not others:
            return {key: f"{key}={2 * first}"}
    return {}
