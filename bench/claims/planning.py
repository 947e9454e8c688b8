"""From `shrinklab reproduce`'s words to a checked plan."""

import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.expansion import Expansion
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.overrides import Axis, parse_overrides
from shrinklab.bench.planning.plan import Keys, digest
from shrinklab.bench.planning.questions import plan_search
from shrinklab.bench.planning.reading import plain
from shrinklab.bench.planning.study import Study, study_from, with_overrides
from shrinklab.bench.planning.sweep import expected_measures, plan_study

from .book import Book, BookPlan, DocumentKind, PlannedClaim, Section
from .claim import Check, Claim, Flip, Plot, Premise, Show, Wording
from .documents import KINDS, plan_documents
from .selection import all_sides, comparisons

_LONGEST_NAME = 60  # that a folder is given in full
_NESTED = {"plots": Plot, "show": Show, "sections": Section, "premises": Premise, "flip": Flip}
_NESTED |= dict.fromkeys(("rule", "control", "counter", "limit"), Check)


def plan_book(words: Sequence[str], library: Library, default_book: str) -> tuple[BookPlan, Resources]:
    """`words` are claims' ids and overrides."""
    typed = tuple(word for word in words if "=" in word or word.startswith("~"))
    overrides = parse_overrides(typed)
    if stray := [key for key in overrides if key == "study" or key.startswith(("precision.", "table."))]:
        raise InputError(
            f"{stray[0]} is for `shrinklab run`. A claim has its own study and table, and never stops early."
        )
    named = [name for word in words if word not in typed for name in word.split(",") if name]
    chosen, wanted = _chosen(named, overrides.pop("book", None), library, default_book)
    default = _read_book(default_book, library)
    book = _read_book(chosen, library) if chosen else Book((), name=default.name)
    overrides = {"name": Axis([_part_name(book.name, wanted) if named else book.name])} | overrides
    whole = with_overrides(Study(), overrides)

    resources, files = Resources(), {name: library.merged("claim", name) for name in wanted}
    for name in files.keys() & default.claims if chosen != default_book else ():
        files[name].pop("number", None)  # its number is that of its own book
    targets = {name: _take_targets(content, library.path("claim", name)) for name, content in files.items()}
    identities = {
        name: _validated(Wording, files.pop(name), library.path("claim", name))
        for name in wanted
        if "identity" in targets[name]
    }
    claims = _plan_claims(files, library, overrides, typed, resources)
    book = book.arranged(identities | {name: planned.claim for name, planned in claims.items()})
    plan = BookPlan(
        name=whole.setting("name"),
        book=book,
        overrides=typed,
        arguments=tuple(words),
        claims=tuple(claims[name] for name in book.claims if name in claims),
        identities=identities,
        documents=plan_documents(targets, whole.setting("seed"), resources),
        versions=versions(),
    )
    return plan, resources


def _part_name(book: str, claims: Sequence[str]) -> str:
    """Some of a book's claims have a report and an experiment of their own, in whatever order they are named."""
    if len(claims) == 1 and len(name := f"{book}-{claims[0]}") <= _LONGEST_NAME:
        return name
    return f"{book[: _LONGEST_NAME - 12]}-part-{digest(book, sorted(claims))[:6]}"


def _chosen(named: Sequence[str], given: Axis | None, library: Library, default: str) -> tuple[str, list[str]]:
    """The book's name, or "" for none, and the claims to judge.

    Named claims go in the book that lists most of them. With nothing named, the default book is joined by the claims
    that no book lists.
    """
    known = library.files("claim")
    for name in named:
        if name not in known and name in library.files("book"):
            raise InputError(f"'{name}' is a book. Write book={name}.")
        if name not in known:
            raise unknown("claim", name, known)
    if given and not given.deleted:
        return given.values[0], list(dict.fromkeys(named or _read_book(given.values[0], library).claims))
    listed = {"": [], default: _read_book(default, library).claims}
    for name in library.files("book"):
        with suppress(InputError):  # an unfinished book stands in nobody's way until it is asked for
            listed[name] = _read_book(name, library).claims
    if named:
        return max(listed, key=lambda book: len(set(named) & set(listed[book]))), list(dict.fromkeys(named))
    return default, listed[default] + [name for name in known if not any(name in claims for claims in listed.values())]


def _read_book(name: str, library: Library) -> Book:
    path, known = library.path("book", name), library.files("claim")
    own_name = {"name": library.read("book", name).get("name", name)}  # never that of a book it builds on
    book = _validated(Book, library.merged("book", name) | own_name, path)
    if not book.claims:
        raise InputError(f"{path} lists no claim. Give it `sections`, each with a `title` and its `claims`.")
    for claim in (*book.claims, *book.pictures):
        if claim not in known:
            raise InputError(f"{path}: {unknown('claim', claim, known)}")
    return book


def _take_targets(content: Keys, path: Path) -> dict[DocumentKind, str]:
    targets = {kind: str(content.pop(kind)) for kind in KINDS if kind in content}
    if strays := [kind for kind, target in targets.items() if not target.startswith("shrinklab.bench.books.")]:
        reason = f"`{strays[0]}` can name only a function that ships with shrinklab"
        raise InputError(f"{path}: {reason}. To lay out a claim's own table and figures, use `show`.")
    return targets


def _plan_claims(
    files: Mapping[str, Keys],
    library: Library,
    overrides: Mapping[str, Axis],
    typed: tuple[str, ...],
    resources: Resources,
) -> dict[str, PlannedClaim]:
    claims, expansions = {}, []
    specs: dict = {}
    for name, content in files.items():
        claim, study = _read_claim(name, content, library, overrides)
        expansions.append(Expansion(study, library, resources, specs))
        try:
            claims[name] = _checked(name, claim, expansions[-1], typed)
            if claim.flip and overrides.keys() <= {"name", "seed"}:  # any other would part it from the claim's settings
                claims[name] = _with_flip(claims[name], claim.flip, typed, library, resources)
        except InputError as error:
            raise InputError(f"Claim {name}: {error}") from None
    for key in (key for key in overrides if "." in key):
        if not expansions:
            raise InputError(f"{key} has no effect on an identity, whose design is fixed. Only seed does.")
        if all(expansion.unused([key]) for expansion in expansions):
            raise expansions[0].not_a_key(key)
    return claims


def _with_flip(
    planned: PlannedClaim, flip: Flip, typed: Sequence[str], library: Library, resources: Resources
) -> PlannedClaim:
    seed = [word for word in typed if "seed" in parse_overrides([word])]
    try:
        words = [f"name={planned.id}-flip", *shlex.split(flip.solve), *seed]
    except ValueError as error:
        raise InputError(f"flip.solve cannot be split into words: {error}.") from None
    resources.searches[planned.id] = search = plan_search(words, library, resources)
    return dataclasses.replace(planned, flip=search.plan)


def _read_claim(name: str, content: Keys, library: Library, overrides: Mapping[str, Axis]) -> tuple[Claim, Study]:
    path, study = library.path("claim", name), content.pop("study", None)
    if not isinstance(study, dict | str):
        raise InputError(f"{path} needs a `study`: the keys of a sweep, or the name of a study file.")
    layers = [study] if isinstance(study, dict) else library.layers("study", study)
    claim = _validated(Claim, content, path)
    about = {"curves": False, "title": claim.title or name}
    return claim, with_overrides(study_from([about, *layers], path), overrides)


def _validated[Content: (Wording, Claim, Book)](kind: type[Content], content: Keys, path: Path) -> Content:
    try:
        return TypeAdapter(kind).validate_python(plain(content))
    except ValidationError as error:
        problems = error.errors()
    for problem in (problem for problem in problems if problem["type"] == "unexpected_keyword_argument"):
        *inside, key = problem["loc"]
        owner = next((nested for name, nested in _NESTED.items() if name in inside), kind)
        raise InputError(f"{path}: {unknown('key', str(key), [field.name for field in dataclasses.fields(owner)])}")
    place, message = ".".join(map(str, problems[0]["loc"])), problems[0]["msg"].removeprefix("Value error, ")
    raise InputError(": ".join(filter(None, (str(path), place, f"{message}."))))


def _checked(name: str, claim: Claim, expansion: Expansion, typed: tuple[str, ...]) -> PlannedClaim:
    plan = plan_study(expansion, (name, *typed), shared_overrides=True)
    if plan.precision:
        raise InputError("Its study sets a precision, but a claim never stops early. Set reps.")
    measures = expected_measures(plan.settings)
    keys = {key for setting, cell in plan.cells() for key in setting.keys(cell)}
    for premise in (premise for premise in claim.premises if premise.key not in keys):
        raise unknown("premise's key", premise.key, keys)
    if not typed and (stray := [key for key in claim.vary if "." in key and key not in keys]):
        raise unknown("key to vary", stray[0], keys)
    if any(check.most and len(comparisons(check, plan)) == 1 for check in claim.counter):
        raise InputError("A test of its `counter` is for most cells, but selects only one. Select several.")
    for check in claim.checks:
        for side in (side for pair in comparisons(check, plan) for side in all_sides(check, *pair, plan)):
            if measures is not None and side.measure not in measures:
                raise unknown("measure", side.measure, measures)
    for measure in (*claim.show.measures, *(plot.measure for plot in claim.show.plots)):
        if measures is not None and measure not in measures:
            raise unknown("measure", measure, measures)
    return PlannedClaim(name, claim, plan)
