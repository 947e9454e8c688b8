"""From `shrinklab reproduce`'s words to a checked plan."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.books.shrinkage.identities import IDENTITIES
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.measures import expected_measures
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.expansion import Expansion
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.overrides import Axis, parse_overrides
from shrinklab.bench.planning.reading import plain
from shrinklab.bench.planning.study import Study, study_from, with_overrides
from shrinklab.bench.planning.sweep import plan_study

from .book import Chapter, PlannedClaim, PlannedIdentity
from .claim import Check, Claim, Plot, Show
from .documents import errands_for
from .selection import comparisons


def plan_chapter(words: Sequence[str], library: Library) -> tuple[Chapter, Resources]:
    typed = tuple(word for word in words if "=" in word)
    overrides = {"name": Axis(["chapter"])} | parse_overrides(typed)
    if stray := [key for key in overrides if key == "study" or key.startswith(("precision.", "table."))]:
        raise InputError(
            f"{stray[0]} is for `shrinklab run`. A claim has its own study and table, and never stops early."
        )
    whole = with_overrides(Study(), overrides)
    known = [*library.files("claim"), *IDENTITIES]
    wanted = list(dict.fromkeys(name for word in words if "=" not in word for name in word.split(",") if name)) or known
    for name in wanted:
        if name not in known:
            raise unknown("claim", name, known)

    resources, claims, expansions = Resources(), [], []
    specs: dict[Any, Any] = {}
    for name in (name for name in dict.fromkeys(wanted) if name in library.files("claim")):
        claim, study = _read(name, library, overrides)
        expansions.append(Expansion(study, library, resources, specs))
        try:
            claims.append(_checked(name, claim, expansions[-1], typed))
        except InputError as error:
            raise InputError(f"Claim {name}: {error}") from None
    for key in (key for key in overrides if "." in key):
        if not expansions:
            raise InputError(f"{key} has no effect on an identity, whose design is fixed. Only seed does.")
        if all(expansion.unused([key]) for expansion in expansions):
            raise expansions[0].not_a_key(key)

    fields = [field.name for field in dataclasses.fields(PlannedIdentity)]
    chosen = [one for name, one in IDENTITIES.items() if name in wanted and name not in library.files("claim")]
    identities = tuple(PlannedIdentity(*(getattr(identity, name) for name in fields)) for identity in chosen)
    claims.sort(key=lambda planned: (planned.claim.number is None, planned.claim.number))
    errands = errands_for(
        [identity.id for identity in identities], [planned.id for planned in claims], whole.setting("seed")
    )
    return Chapter(
        whole.setting("name"), typed, tuple(words), tuple(claims), identities, errands, versions()
    ), resources


def _read(name: str, library: Library, overrides: Mapping[str, Axis]) -> tuple[Claim, Study]:
    path = library.path("claim", name)
    content = {key: value for layer in library.layers("claim", name) for key, value in layer.items()}
    study = content.pop("study", None)
    if not isinstance(study, dict | str):
        raise InputError(f"{path} needs a `study`: the keys of a sweep, or the name of a study file.")
    layers = [study] if isinstance(study, dict) else library.layers("study", study)
    try:
        claim = TypeAdapter(Claim).validate_python(plain(content))
    except ValidationError as error:
        raise InputError(f"{path}: {_explained(error)}") from None
    about = {"curves": False, "title": claim.title or name}
    return claim, with_overrides(study_from([about, *layers], path), overrides)


def _explained(error: ValidationError) -> str:
    problems = error.errors()
    problem = next((p for p in problems if p["type"] == "unexpected_keyword_argument"), problems[0])
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "unexpected_keyword_argument":
        inside = problem["loc"][:-1]
        owner = Plot if "plots" in inside else Show if "show" in inside else Check if inside else Claim
        return str(unknown("key", str(problem["loc"][-1]), [field.name for field in dataclasses.fields(owner)]))
    return f"{place}{': ' * bool(place)}{problem['msg'].removeprefix('Value error, ')}."


def _checked(name: str, claim: Claim, expansion: Expansion, typed: tuple[str, ...]) -> PlannedClaim:
    plan = plan_study(expansion, (name, *typed), shared_overrides=True)
    if plan.precision:
        raise InputError("Its study sets a precision, but a claim never stops early. Set reps.")
    measures = expected_measures(plan.settings)
    for check in (*claim.rule, *claim.control, *claim.counter):
        for side in (side for pair in comparisons(check, plan) for side in pair if side):
            if measures is not None and side.measure not in measures:
                raise unknown("measure", side.measure, measures)
    for measure in (*claim.show.measures, *(plot.measure for plot in claim.show.plots)):
        if measures is not None and measure not in measures:
            raise unknown("measure", measure, measures)
    return PlannedClaim(name, claim, plan)
