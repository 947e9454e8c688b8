"""Reading the plans of earlier formats. A stored file is never rewritten: a plan is migrated each time it is read."""

from itertools import groupby

from shrinklab.bench.planning.plan import Keys

FORMAT = 2

_MOVED = {
    **{
        f"simulations.{name}": f"simulations.designs.{name}"
        for name in ("regression", "mixtures", "two_classes", "table")
    },
    **{f"bench.compute.{name}": f"bench.replication.{name}" for name in ("added_measures", "path_measures")},
    "estimators.budget": "estimators.criteria",
}
"""The modules that the targets of format 1 name, and where their contents are now."""
# Format 1 kept these in code, and not in the plan.
_SECTIONS = {
    "3.1": "Shrinkage penalty",
    "3.2": "Ridge regression",
    "3.3": "The lasso",
    "3.4": "Subset selection and L0",
    "3.5": "Logistic regression",
    "3.6": "Discriminant analysis",
}
_CLAIMS_WITH_TABLES = ("shrink-select-table", "orthonormal-thresholds", "search-step-mechanics", "qda-quadratic")


def migrated(stored: Keys) -> Keys:
    """The content of a plan's file, in today's format."""
    if stored["format"] == 1:
        (_sweep_from_1 if stored["kind"] == "sweep" else _book_from_1)(stored["plan"])
    return stored


def _sweep_from_1(plan: Keys) -> None:
    for setting in plan["settings"]:
        setting["test_train_ratio"] = setting.pop("overlap")
        design = setting["design"]
        setting["streams"] = 1
        nu = design["keys"].get("nu")
        setting["heavy_tails"] = design["keys"].get("noise") == "t" and isinstance(nu, int | float) and nu <= 5
        setting["random_rows"] = not (design["keys"].get("fixed_x") or design["target"].endswith(".Orthogonal"))
        methods = [cell[group] for cell in setting["cells"] for group in ("estimator", "criterion")]
        for part in filter(None, [setting["design"], *setting["measures"], *methods]):
            module, _, name = part["target"].removeprefix("shrinklab.").rpartition(".")
            if part["target"].startswith("shrinklab.") and module in _MOVED:
                part["target"] = f"shrinklab.{_MOVED[module]}.{name}"


def _book_from_1(plan: Keys) -> None:
    for planned in plan["claims"]:
        _sweep_from_1(planned["plan"])
    plan["identities"] = {identity.pop("id"): identity for identity in plan["identities"]}
    claims = plan["identities"] | {planned["id"]: planned["claim"] for planned in plan["claims"]}

    def place(name: str) -> tuple[bool, str, bool, int]:
        section, number = claims[name]["section"], claims[name]["number"]
        return not section, section, number is None, number or 0

    sections = [
        {"number": number, "title": _SECTIONS.get(number, ""), "claims": list(names)}
        for number, names in groupby(sorted(claims, key=place), lambda name: claims[name]["section"])
    ]
    plan["book"] = {"source": "the chapter", "sections": sections}
    if any(section["title"] for section in sections):
        plan["book"]["title"] = "Regularisation and linear classification, claim by claim"

    documents = plan.pop("errands")
    plan["documents"] = [document for document in documents if document["kind"] != "tables"] + [
        document | {"kind": "table", "name": name, "index": index}
        for document in documents
        for index, name in enumerate(_CLAIMS_WITH_TABLES)
        if document["kind"] == "tables" and name in claims
    ]
