"""From `shrinklab reproduce`'s words to a checked plan."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.expansion import Expansion
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.overrides import Axis, parse_overrides
from shrinklab.bench.planning.plan import Keys
from shrinklab.bench.planning.reading import plain
from shrinklab.bench.planning.study import Study, study_from, with_overrides
from shrinklab.bench.planning.sweep import expected_measures, plan_study

from .book import Book, BookPlan, PlannedClaim, Section
from .claim import Check, Claim, Plot, Show
from .documents import BookCode, plan_documents
from .selection import comparisons

Content = TypeVar("Content", Claim, Book)
_NESTED = {"plots": Plot, "show": Show, "rule": Check, "control": Check, "counter": Check, "sections": Section}


def plan_book(words: Sequence[str], library: Library, code: BookCode) -> tuple[BookPlan, Resources]:
    """`words` are claims' ids and overrides. `code` is that of the book that is reproduced unless another is named."""
    typed = tuple(word for word in words if "=" in word)
    overrides = parse_overrides(typed)
    if stray := [key for key in overrides if key == "study" or key.startswith(("precision.", "table."))]:
        raise InputError(
            f"{stray[0]} is for `shrinklab run`. A claim has its own study and table, and never stops early."
        )
    named = [name for word in words if "=" not in word for name in word.split(",") if name]
    book, wanted = _chosen(named, overrides.pop("book", None), library, code)
    overrides = {"name": Axis([book.name])} | overrides
    whole = with_overrides(Study(), overrides)

    resources = Resources()
    claims = _plan_claims(
        [name for name in wanted if name in library.files("claim")], library, overrides, typed, resources
    )
    identities = {name: code.identities[name].wording for name in wanted if name not in library.files("claim")}
    book = book.arranged(identities | {name: planned.claim for name, planned in claims.items()})
    plan = BookPlan(
        name=whole.setting("name"),
        book=book,
        overrides=typed,
        arguments=tuple(words),
        claims=tuple(claims[name] for name in book.claims if name in claims),
        identities=identities,
        documents=plan_documents(code, identities, book.claims, whole.setting("seed"), resources),
        versions=versions(),
    )
    return plan, resources


def _chosen(named: Sequence[str], given: Axis | None, library: Library, code: BookCode) -> tuple[Book, list[str]]:
    """The book, and the claims to judge.

    Named claims go in the first book that lists one of them. With nothing named, the usual book is joined by the
    claims that no book lists.
    """
    known = [*library.files("claim"), *code.identities]
    for name in named:
        if name not in known and name in library.files("book"):
            raise InputError(f"'{name}' is a book. Write book={name}.")
        if name not in known:
            raise unknown("claim", name, known)
    if given:
        book = read_book(given.values[0], library, known)
        return book, list(dict.fromkeys(named or book.claims))
    books = [read_book(name, library, known) for name in dict.fromkeys([code.book, *library.files("book")])]
    if named:
        holding = (book for book in books if set(named) & set(book.claims))
        return next(holding, Book((), name=books[0].name)), list(dict.fromkeys(named))
    listed = {name for book in books for name in book.claims}
    return books[0], books[0].claims + [name for name in library.files("claim") if name not in listed]


def read_book(name: str, library: Library, known: Collection[str]) -> Book:
    path = library.path("book", name)
    book = _validated(Book, library.merged("book", name), path)
    if not book.claims:
        raise InputError(f"{path} lists no claim. Give it `sections`, each with a `title` and its `claims`.")
    for claim in book.claims:
        if claim not in known:
            raise InputError(f"{path}: {unknown('claim', claim, known)}")
    return replace(book, name=book.name or name)


def _plan_claims(
    names: Sequence[str], library: Library, overrides: Mapping[str, Axis], typed: tuple[str, ...], resources: Resources
) -> dict[str, PlannedClaim]:
    claims, expansions = {}, []
    specs: dict = {}
    for name in names:
        claim, study = _read_claim(name, library, overrides)
        expansions.append(Expansion(study, library, resources, specs))
        try:
            claims[name] = _checked(name, claim, expansions[-1], typed)
        except InputError as error:
            raise InputError(f"Claim {name}: {error}") from None
    for key in (key for key in overrides if "." in key):
        if not expansions:
            raise InputError(f"{key} has no effect on an identity, whose design is fixed. Only seed does.")
        if all(expansion.unused([key]) for expansion in expansions):
            raise expansions[0].not_a_key(key)
    return claims


def _read_claim(name: str, library: Library, overrides: Mapping[str, Axis]) -> tuple[Claim, Study]:
    path, content = library.path("claim", name), library.merged("claim", name)
    study = content.pop("study", None)
    if not isinstance(study, dict | str):
        raise InputError(f"{path} needs a `study`: the keys of a sweep, or the name of a study file.")
    layers = [study] if isinstance(study, dict) else library.layers("study", study)
    claim = _validated(Claim, content, path)
    about = {"curves": False, "title": claim.title or name}
    return claim, with_overrides(study_from([about, *layers], path), overrides)


def _validated(kind: type[Content], content: Keys, path: Path) -> Content:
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
    for check in (*claim.rule, *claim.control, *claim.counter):
        for side in (side for pair in comparisons(check, plan) for side in pair if side):
            if measures is not None and side.measure not in measures:
                raise unknown("measure", side.measure, measures)
    for measure in (*claim.show.measures, *(plot.measure for plot in claim.show.plots)):
        if measures is not None and measure not in measures:
            raise unknown("measure", measure, measures)
    return PlannedClaim(name, claim, plan)
