"""What a sweep's report opens with, on real fits."""

import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from support import computed, shrinklab

from shrinklab.bench.analysis.comparison import reader
from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.analysis.theory_lines import theory_between
from shrinklab.bench.analysis.trends import trends
from shrinklab.bench.evidence import with_tests, with_theory_lines
from shrinklab.reports.findings.changes import trend_sentences
from shrinklab.reports.findings.regions import region
from shrinklab.reports.findings.winners import Contest
from shrinklab.reports.model.document import Figure, Heat, Line, Paragraph, Points, Table, walk
from shrinklab.reports.model.focus import focuses
from shrinklab.reports.model.results import PairedTests
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.sweep import sweep_document
from shrinklab.simulations.theory.lasso import donoho_tanner


class Page:
    def __init__(self, words):
        self.plan, shelf = computed(*words.split())
        summaries = summarise_plan(self.plan, shelf)
        results = with_tests(sweep_results(self.plan, "id", summaries), self.plan, summaries, shelf)
        self.results, self.read = with_theory_lines(results, self.plan), reader(shelf, summaries)
        self.blocks = list(walk(sweep_document(self.results, self.plan.layout).blocks))
        self.picture = next((block for block in self.blocks if isinstance(block, Figure | Table)), None)
        said = (
            block.text for block in self.blocks if isinstance(block, Paragraph) and block.tone in ("lead", "warning")
        )
        self.findings = " ".join(said).replace("\xa0", " ")

    def table(self, name):
        return next(block for block in self.blocks if isinstance(block, Table) and block.name == name)


def test_two_crossed_keys_open_with_a_winner_map_and_say_who_wins_where():
    page = Page(
        "design=independent design.p=30 design.n=60,80 design.s=1,30 estimator=ridge,lasso criterion=bic reps=60"
    )
    assert page.picture.name == "overview" and page.picture.panels[0].is_map
    assert page.findings.startswith("Lasso has the lowest risk in 2 of the 4 settings")
    assert "Lasso wins wherever s = 1" in page.findings


def test_the_gap_in_one_setting_is_the_paired_t_interval():
    from scipy import stats

    page = Page("design=independent design.s=1 estimator=ols,lasso criterion=bic reps=50")
    ols, lasso = (page.read(row).succeeded["risk"] for row in (0, 1))
    low, high = stats.ttest_rel(ols, lasso).confidence_interval()
    assert page.findings.startswith("Lasso has the lowest risk")
    assert (
        f"OLS, is {np.mean(ols - lasso):.3f} above Lasso on the same draws (95% interval {low:.3f} to {high:.3f})"
        in (page.findings)
    )
    assert page.table("paired-differences").rows[0][4].value == pytest.approx(np.mean(ols - lasso))


def test_no_winner_is_named_among_equal_or_untrusted_methods():
    assert "the same risk on every draw" in Page("estimator=ols,ridge criterion=fixed criterion.lam=0 reps=20").findings
    assert Page("estimator=ols,lasso criterion=bic reps=5").findings.startswith("Nothing is concluded")


def test_a_key_that_does_nothing_shows_no_trend():
    page = Page("design=independent design.strength=1,2,3,4 estimator=ols reps=30")
    assert "risk shows no clear change" in page.findings and "either end" not in page.findings


def test_a_trend_is_found_where_none_exists_at_most_once_in_twenty():
    """The cells of each line differ only in their seed. At 5%, more than 11 of 120 has a chance of 2%."""
    plan, shelf = computed("design=independent", "design.p=3", "estimator=ols", "seed=range(600)", "reps=20")
    summaries = summarise_plan(plan, shelf)
    read, means = reader(shelf, summaries), [one.estimates["risk"].mean for one in summaries]
    found = [trends(read, [range(start, start + 5)], "risk", means)[0] for start in range(0, 600, 5)]
    assert sum(bool(one.change) for one in found) <= 11 and sum(one.turn is not None for one in found) <= 11


def test_a_key_that_follows_the_axis_is_named():
    page = Page("design=independent design.n=20,40 design.p=${mul:${design.n},2} estimator=ridge criterion=gcv reps=20")
    assert page.findings.startswith("From n = 20 to n = 40, with p changing too, risk")
    assert "Number of features p changes along the axis too." in page.picture.footnote


def test_a_change_that_a_mark_hides_is_not_called_unclear():
    page = Page("design=independent design.n=40,100 design.noise=t design.nu=2.5 estimator=ols reps=30")
    assert page.findings.startswith("Nothing is concluded")
    page = Page("design=independent design.n=24,26,100 estimator=ols reps=30")
    unshown = replace(page.results.tests[""].trends[0], change=0)
    summary = Summary(page.results)
    assert list(trend_sentences(summary, focuses(summary, ())[""], [unshown])) == [
        "From n = 24 to n = 100, risk cannot be judged‡."
    ]


def test_a_trend_names_its_methods_if_others_lack_the_key():
    grid = "design=independent design.n=40 criterion=fixed reps=40"
    page = Page(f"{grid} estimator=ols,ridge,lasso criterion.lam=0,3,1000")
    assert "Inside the range of λ, risk dips for Ridge and Lasso." in page.findings
    page = Page(f"{grid} estimator=ols,ridge,lasso criterion.lam=0,1000")
    assert page.findings.endswith("From λ = 0 to λ = 1000, risk rises for Ridge and Lasso.")
    page = Page(f"{grid} design.sigma=1 estimator=ols,ridge criterion.lam=1000,3000")
    assert page.findings.endswith(" for Ridge.")


def test_a_theory_of_one_half_is_no_step():
    page = Page("design=gaussian_classes design.delta=0 design.n=40,80 estimator=lda measure=theory reps=20")
    assert "step" not in page.findings and "within 2 SE of theory in 2 of 2 cells" in page.findings


def test_rounding_error_has_no_winner_and_no_trend():
    grid = "design=independent design.sigma=0 design.n=30,60 criterion=fixed measure=theory reps=20"
    assert Page(f"{grid} estimator=ols,true_support").findings == "In every cell, risk is zero but for rounding error."
    findings = Page(f"{grid} estimator=ols,true_support,ridge").findings
    assert findings.startswith("In none of the 2 settings") and "step" not in findings
    assert "stays at zero for" in findings and "times" not in findings


def test_a_marked_leader_is_not_counted_as_a_tie():
    page = Page(
        "design=independent design.n=30,60,120 design.s=2 design.snr=4 estimator=ols,lasso criterion=bic reps=30"
    )
    assert page.findings.startswith(
        "Lasso has the lowest risk in 1 of the 3 settings; in the other 2, the best estimate is not to be trusted‡."
    )
    assert "beaten" not in page.findings


def test_settings_without_a_contest_are_not_claimed():
    page = Page("design=independent design.n=40,60,80 design.s=1 estimator=ols,true_support reps=200")

    def findings_without(rows):
        frame = page.results.summary.copy()
        frame.loc[rows, "risk"] = math.nan
        summary = Summary(replace(page.results, summary=frame))
        return " ".join(Contest(summary, focuses(summary, ())[""], PairedTests()).sentences())

    assert "in both settings that have methods to compare. OLS is beaten in each of those" in findings_without([4, 5])
    assert findings_without([2, 3, 4]).startswith("Only one setting has methods to compare (Independent, n = 40).")


def test_extremes_that_are_not_told_apart_say_nothing_of_the_other_cells():
    findings = Page("design=independent seed=1,2,3 estimator=ols reps=30").findings
    assert findings.startswith("The estimated risk runs from") and findings.endswith("cannot tell those two apart.")


def test_the_settings_do_not_show_tied_keys_as_crossed(tmp_path):
    def rows(*lines):
        (tmp_path / "rows.yaml").write_text("\n".join(["design: independent", "reps: 2", *lines]))
        table = Page(f"study={tmp_path / 'rows.yaml'}").table("settings")
        return {part: f"{varied}|{fixed}".replace("\xa0", " ") for part, varied, fixed in table.rows}

    found = rows(
        "together: [{label: A, design.n: 30, design.p: 5}, {label: B, design.n: 60, design.p: 8}]",
        "methods: [{label: Mine, estimator: ridge, criterion: gcv}]",
    )
    assert found["Design: Independent"].startswith("(n, p) = (30, 5), (60, 8)|")
    assert found["Setting: B"] == "None|n = 60; p = 8"
    assert found["Method: Mine"] == "None|estimator = ridge; criterion = gcv"
    found = rows("estimator: ols", "together: {design.n: [30, 60, 60], design.p: [5, 5, 8]}")
    assert found["Design: Independent"].startswith("n = 30, 60; p = 5, 8; in 3 of their 4 combinations|")


def test_the_findings_come_before_a_picture_of_many_panels():
    page = Page("design=independent design.n=30,60 estimator=ols seed=range(5) reps=10")
    assert len(page.picture.panels) == 5
    assert any(isinstance(one, Paragraph) for one in page.blocks[: page.blocks.index(page.picture)])


def test_a_sample_size_that_follows_from_other_keys_is_not_listed_as_varied():
    table = Page("design=logistic_model design.epv=10,20 design.p=5,8 estimator=lda reps=2").table("settings")
    assert table.rows[0][1].replace("\xa0", " ") == "p = 5, 8; epv = 10, 20"


def test_a_region_holds_only_settings_that_are_inside():
    summary = Summary(Page("design=independent design.n=30,40,50 design.s=1,2,3 estimator=ols reps=10").results)
    rows = list(summary.rows)
    n, s = (np.array(summary.raw[key]) for key in ("design.n", "design.s"))
    assert region(summary, rows, np.flatnonzero(n >= 40).tolist()) == "n ≥ 40"
    assert region(summary, rows, np.flatnonzero((n <= 40) & (s >= 2)).tolist()) == "n ≤ 40 and s ≥ 2"
    assert region(summary, rows, np.flatnonzero(n == 20 + 10 * s).tolist()) is None


def test_the_settings_show_what_was_used_and_not_what_was_overruled():
    page = Page("design=collinear design.n=30,60 design.snr=2 estimator=lasso criterion=cv reps=10 seed=7")
    rows = {part: f"{varied}|{fixed}".replace("\xa0", " ") for part, varied, fixed in page.table("settings").rows}
    varied, fixed = rows["Design: Collinear"].split("|")
    assert varied == "n = 30, 60" and {"p = 20", "s = 5", "rho = 0.9", "snr = 2"} <= set(fixed.split("; "))
    assert "sigma" not in fixed and "nu" not in fixed
    assert rows["Criterion: CV"].endswith("folds = 10") and rows["Run"].endswith("reps = 10; seed = 7")


def test_theory_shows_the_pole_between_two_cells():
    page = Page("design=independent design.p=20 design.n=10,15,30,60 estimator=ols measure=theory reps=40")
    [panel] = page.picture.panels
    line = next(one for one in panel.series if isinstance(one, Line) and one.x)
    theory = {round(n): value for n, value in zip(line.x, line.y, strict=True)}
    assert math.isnan(theory[22]) and math.isnan(theory[20])
    assert theory[24] == pytest.approx((1 + 1 / 24) * 22 / 2 - 1)
    assert panel.y.limits[1] < theory[23]


def test_theory_that_is_known_only_at_the_cells_is_not_joined():
    page = Page("design=independent design.p=20 design.n=10,30,60 estimator=ols measure=theory reps=20")
    [panel] = next(
        one for one in walk(sweep_document(replace(page.results, theory_between={})).blocks) if isinstance(one, Figure)
    ).panels
    assert [one.x for one in panel.series if isinstance(one, Points) and one.marker == "_"] == [(10, 30, 60)]
    assert all(math.isnan(y) for one in panel.series if isinstance(one, Line) for y in one.y)


def test_a_map_has_the_boundary_of_a_step():
    page = Page("study=donoho_tanner design.n=60,100,140 design.s=5,45,85 reps=10")
    heat, _, boundary = page.picture.panels[0].series
    assert isinstance(heat, Heat) and len(boundary.x) >= 3
    for x, y in zip(boundary.x, boundary.y, strict=True):
        n, s = 60 + 40 * x, 5 + 40 * y
        assert s == pytest.approx(n * donoho_tanner(n / 200), abs=0.7)


def test_theory_between_cells_calls_nothing_that_a_stored_plan_names(tmp_path):
    (setting, cell), (other, _) = computed("design.n=40,80", "estimator=ols", "measure=theory", "reps=2")[0].cells()
    keys = {"path": tmp_path / "made", "data": b""}
    forged = replace(
        cell, estimator=replace(cell.estimator, target="shrinklab.bench.common.files.write_atomically", keys=keys)
    )
    assert theory_between((setting, cell), (other, cell), "design.n", ["risk"])
    assert theory_between((setting, forged), (other, forged), "design.n", ["risk"]) is None
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_alone_downloads_its_files_and_no_table_overflows_a_phone(tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    shrinklab(tmp_path, "run", "design.n=40,80", "estimator=ols,ridge", "criterion=gcv", "reps=20", "curves=false")
    folder = tmp_path / "results" / "reports" / "sweep"
    shutil.copy(folder / "index.html", tmp_path)
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto((tmp_path / "index.html").as_uri())
        saved = {}
        for label in ("SVG", "PNG", "PDF", "CSV", "LaTeX"):
            with page.expect_download() as download:
                page.get_by_role("link", name=label, exact=True).first.click()
            saved[download.value.suggested_filename] = download.value.path().read_bytes()
        assert saved.pop("overview.png").startswith(b"\x89PNG")
        assert saved == {name: next(folder.glob(f"*/{name}")).read_bytes() for name in saved} and len(saved) == 4
        assert page.evaluate(
            "[...document.querySelectorAll('.scroll')].every(one => one.scrollWidth <= one.clientWidth)"
        )
