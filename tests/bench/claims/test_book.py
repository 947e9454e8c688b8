"""A user's own book, and claims that are in none."""

import re

import pandas as pd
import pytest
from bench.claims.running import shrinklab, write_claims
from support import ROOT, write

from shrinklab.bench import InputError
from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning.library import Library

NOTES = """
title: My notes
source: the lecture
sections:
  - {number: 3.9, title: First things, claims: [b, ridge-map]}
  - {number: 3.10, title: Last things, claims: [a]}
"""


def planned(folder, *words):
    return plan_book(words, Library(folder / "conf"), DEFAULT_BOOK)[0]


def outline(plan):
    return [(section.heading, *section.claims) for section in plan.book.sections]


def test_a_book_is_reported_in_its_own_order_under_its_own_name(tmp_path):
    write_claims(tmp_path, a={"implied": True}, b={}, unlisted={})
    write(tmp_path, {"conf/book/notes.yaml": NOTES})
    assert shrinklab(tmp_path, "reproduce", "book=notes", "reps=12").status == 0
    report = (tmp_path / "results/reports/notes/report.md").read_text()
    assert report.startswith("# My notes\n")
    assert re.findall(r"^## (3.*)", report, re.MULTILINE) == ["3.9 First things", "3.10 Last things"]
    assert "the lecture does not state it" in report and "shrinklab reproduce ridge-map book=notes\n" in report
    table = pd.read_csv(tmp_path / "results/reports/notes/claims.csv", dtype=str)
    assert table[["id", "section"]].values.tolist() == [["b", "3.9"], ["ridge-map", "3.9"], ["a", "3.10"]]
    assert "My notes" in shrinklab(tmp_path, "list", "book").out


def test_a_named_claim_goes_in_the_book_that_lists_it(tmp_path):
    write_claims(tmp_path, a={}, b={}, unlisted={})
    write(tmp_path, {"conf/book/notes.yaml": NOTES})
    assert (planned(tmp_path, "a").name, outline(planned(tmp_path, "a"))) == ("notes-a", [("3.10 Last things", "a")])
    assert outline(planned(tmp_path, "ridge-map")) == [("3.2 Ridge regression", "ridge-map")]
    whole = planned(tmp_path)
    assert (whole.name, len(whole.book.claims), outline(whole)[-1]) == ("chapter", 62, ("Your claims", "unlisted"))


def test_claims_of_no_book_keep_their_own_sections_in_numeric_order(tmp_path):
    write_claims(tmp_path, a={"section": "10"}, b={"section": "3.2", "number": 2}, c={"section": "3.2", "number": 1})
    text = (tmp_path / "conf/claim/a.yaml").read_text()
    write(tmp_path, {"conf/claim/d.yaml": text.replace("'10'", "3.10")})
    plan = planned(tmp_path, "a,b,c,d")
    assert outline(plan) == [("3.2", "c", "b"), ("3.10", "d"), ("10", "a")]
    assert plan.book.title == "Claims and their verdicts"


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("sections: [{claims: [ridge-mpa]}]", ["book=notes"], "notes.yaml: .*Did you mean 'ridge-map'"),
        ("sections: [{claims: [ridge-map]}, {claims: [ridge-map]}]", ["book=notes"], "'ridge-map' is listed twice"),
        ("sections: [{titel: A, claims: [ridge-map]}]", ["book=notes"], "Did you mean 'title'"),
        ("sections: []", ["book=notes"], "lists no claim"),
        ("title: A", ["book=notes"], "sections: Field required"),
        ("sections: [{claims: [ridge-map]}]", ["notes"], "Write book=notes"),
        ("sections: [{claims: [ridge-map]}]", ["book=note"], "Did you mean 'notes'"),
    ],
)
def test_a_bad_book_is_refused_with_its_cause(tmp_path, text, words, cause):
    write(tmp_path, {"conf/book/notes.yaml": text})
    with pytest.raises(InputError, match=cause):
        planned(tmp_path, *words)


def test_the_manuals_book_plans(tmp_path):
    claim, book = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/claims.md").read_text("utf-8"), re.DOTALL)
    write(tmp_path, {"conf/claim/ridge-beats-ols.yaml": claim, "conf/book/lecture.yaml": book})
    assert "ridge-beats-ols" in planned(tmp_path, "book=lecture").sweeps


def test_a_book_of_borrowed_claims_is_its_own(tmp_path):
    write_claims(tmp_path, a={})
    books = {
        "draft": "sections: [{claims: [unwritten]}]",
        "lecture": "sections: [{title: A, claims: 'a, ridge-map'}, {title: B, claims: lasso-map}]",
        "copy": "defaults: [shrinkage, _self_]\ntitle: Mine",
    }
    write(tmp_path, {f"conf/book/{name}.yaml": text for name, text in books.items()})
    lecture = planned(tmp_path, "a", "ridge-map")
    assert (lecture.book.name, lecture.identities["ridge-map"].number) == ("lecture", None)
    assert planned(tmp_path, "ridge-map").identities["ridge-map"].number == 19
    assert planned(tmp_path, "ridge-map", "book=copy").name == "copy-ridge-map"


def test_sections_may_share_a_title(tmp_path):
    write_claims(tmp_path, a={}, b={}, c={})
    sections = "[{title: Exercises, claims: a}, {title: Theory, claims: b}, {title: Exercises, claims: c}]"
    write(tmp_path, {"conf/book/notes.yaml": f"sections: {sections}"})
    shrinklab(tmp_path, "reproduce", "book=notes", "reps=12")
    report = (tmp_path / "results/reports/notes/report.md").read_text()
    assert re.findall(r"^#+ (Exercises|Theory|\w)$", report, re.M) == [
        "Exercises",
        "a",
        "Theory",
        "b",
        "Exercises",
        "c",
    ]
    assert len(anchors := re.findall(r'<a id="(.*?)"', report)) == len(set(anchors))


def test_a_deletion_is_an_override_and_no_claim(tmp_path):
    plan = plan_book(["lasso-solvers-agree", "~reps", "~book"], Library(tmp_path), DEFAULT_BOOK)[0]
    assert plan.book.claims == ["lasso-solvers-agree"]
