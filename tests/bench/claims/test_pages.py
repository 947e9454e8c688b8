"""A book of many claims: its pages, its links, and where a claim flips."""

import re
import shlex
import shutil

import pandas as pd
import pytest
from support import NO_MLFLOW, shrinklab, stored_files, write

CLAIMS = "ridge-map ridge-no-zeros ridge-closed-form scale-invariance lasso-map orthonormal-thresholds log-odds-linear"
FILES = {
    "conf/book/course.yaml": f"""
title: A course
pictures: [orthonormal-thresholds, enough]
sections:
  - {{number: 1, title: Algebra, claims: {CLAIMS}}}
  - {{number: 2, title: "数据 <b>", claims: [enough, lda-pooled-estimates]}}
""",
    "conf/claim/enough.yaml": """
original: Least squares is usually good enough.
statement: With 200 rows its risk is low.
study: {design: independent, design.p: 5, design.n: 200, estimator: ols, reps: 40}
rule:
  - {test: bound, measure: risk, below: 0.1, most: true}
  - {test: bound, measure: risk, below: 0.2, most: true}
flip:
  title: Where the risk reaches 0.1
  solve: >-
    design=independent design.p=5,10 'design.n=interval(30,300)' estimator=ols solve.measure=risk solve.value=0.1
    solve.tolerance=0.1
""",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write(folder, FILES)
    shrinklab(folder, "reproduce", "book=course", env=NO_MLFLOW)
    return folder


def report(folder):
    return folder / "results" / "reports" / "course"


def test_every_link_leads_to_an_anchor_and_every_claim_has_its_parts(course):
    pages = {path.name: path.read_text("utf-8") for path in report(course).glob("*.html")}
    assert len(pages) == 6 and 'id="claim-' not in pages["index.html"]
    for name, page in pages.items():
        for file, anchor in re.findall(r'href="([^":#]*)#([^"]+)"', page):
            assert f'id="{anchor}"' in pages[file or name]
    for claim in pages["whole.html"].split('<section id="claim-')[1:]:
        assert all(part in claim for part in ("What we found", "<img", "<summary>Settings", "Run it again", "Vary it"))
        assert ("What its source says" in claim) != claim.startswith("lda-pooled")
    assert "Of 8 claims that its source makes" in pages["index.html"] and "Of 1 companion claim" in pages["index.html"]


def test_tests_for_most_settings_are_counted_apart(course):
    counts = re.findall(r"Settings in which (.*) is met: (.*)", (report(course) / "report.md").read_text("utf-8"))
    assert counts == [("test 1", "1 of 1"), ("test 2", "1 of 1")]


def test_a_flip_holds_the_closed_form_and_its_command_finds_it_in_the_store(course, tmp_path):
    table = pd.read_csv(report(course) / "tables" / "enough-flip.csv")
    for p, low, high in zip(table.iloc[:, 0], table["95% from"], table["95% to"], strict=True):
        risk = [(1 + 1 / n) * (n - 2) / (n - p - 2) - 1 for n in (0.9 * low, 1.1 * high)]
        assert risk[0] > 0.1 > risk[1]
    [command] = re.findall(r"shrinklab (solve .*)", (report(course) / "report.md").read_text("utf-8"))
    shutil.copytree(course, tmp_path, dirs_exist_ok=True)
    done = shrinklab(tmp_path, *shlex.split(command))
    assert "Computed 0 fits" in done.stderr


def test_a_flips_cells_go_with_the_book_when_it_is_exported_or_deleted(course, tmp_path):
    shutil.copytree(course, tmp_path, dirs_exist_ok=True)
    shrinklab(tmp_path, "export", "course", "course.zip")
    shrinklab(tmp_path, "merge", "course.zip", "--out", "theirs")
    shrinklab(tmp_path, "report", "course", "--out", "theirs")
    ours, theirs = (tmp_path / out / "reports/course/figures/enough-flip.svg" for out in ("results", "theirs"))
    assert ours.read_bytes() == theirs.read_bytes()
    shrinklab(tmp_path, "delete", "course")
    assert not stored_files(tmp_path)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_from_disk_on_a_phone_the_pages_turn_and_a_claims_old_link_finds_it(course):
    api = pytest.importorskip("playwright.sync_api")
    index = (report(course) / "index.html").as_uri()
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(index)
        assert page.locator(".gallery > a").count() == 2
        titles = []
        while page.locator("a[rel=next]").count():
            with page.expect_navigation():
                page.locator("a[rel=next]").last.click()
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            titles.append(page.inner_text("h1"))
        assert titles == ["1 Algebra", "2 数据 <b>", "Every verdict", "How claims are judged"]
        page.goto(index + "#claim-enough")
        api.expect(page.locator("#claim-enough h2")).to_be_in_viewport(timeout=60_000)
