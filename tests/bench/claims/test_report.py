import re
import runpy
import shlex
import shutil
from unittest import mock

import pandas as pd
import pytest
from bench.claims.running import claim_text, report_folder, shrinklab, verdicts, write_claims
from support import ROOT, write

from shrinklab.bench import load, workflow
from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.execution.pool import Pool
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.logger import RunLogger
from shrinklab.bench.workflow import find


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_claims_csv_has_each_verdict_with_its_status(reproduced):
    table = verdicts(reproduced.folder)
    assert list(table.columns[:6]) == ["id", "section", "kind", "status", "verdict", "control"]
    assert table.loc["ridge-no-zeros"].tolist()[1:6] == ["3.2", "identity", "conditional", "supported", "contradicted"]
    assert table.loc["reversed"].tolist()[2:5] == ["monte_carlo", "as stated", "contradicted"]
    assert table.counter[["bounded", "doubtful"]].tolist() == ["supported", "contradicted"]


def test_an_effect_is_the_paired_difference_of_the_stored_replications(reproduced):
    fits = load("chapter", reproduced.folder / "results").query("claim == 'mine' and `design.n` == 30")
    risks = fits.pivot(index="rep", columns="estimator", values="risk")
    gaps, row = risks.ols - risks.lasso, verdicts(reproduced.folder).loc["mine"]
    assert (row.effect, row.effect_se, row.reps) == pytest.approx((gaps.mean(), gaps.sem(), 120))


def test_summary_csv_has_every_cell_of_every_claim(reproduced):
    table = pd.read_csv(report_folder(reproduced.folder) / "summary.csv")
    assert list(table.columns[:4]) == ["claim", "design", "estimator", "criterion"]
    assert table.groupby("claim").size()[["mine", "lasso-corner-sparsity"]].tolist() == [6, 6]
    assert table.groupby("claim").has_zero.count()[["mine", "lasso-corner-sparsity"]].tolist() == [0, 6]


def test_the_terminal_never_calls_a_conditional_claim_plainly_supported(reproduced):
    assert re.search(r"ridge-no-zeros +supported in part \(conditional\) +refuted", reproduced.out)
    assert re.search(r"reversed +contradicted \(as stated\)", reproduced.out)
    assert "7 claims: 1 contradicted (as stated), 2 supported in part (conditional), " in reproduced.out
    assert reproduced.out.endswith("Report: results/reports/chapter/index.html\nNext:   shrinklab ui chapter\n")


def test_a_failing_case_is_asserted_only_if_it_was_measured(reproduced):
    assert "**Where it fails.** On Sundays." in claim_text(reproduced.folder, "bounded")
    doubtful = claim_text(reproduced.folder, "doubtful")
    assert "Where it fails" not in doubtful
    assert "(conditional, unconfirmed)" in doubtful
    assert "The results go against the case" in doubtful


def test_the_page_leads_with_findings_and_needs_no_other_file(reproduced):
    page = (report_folder(reproduced.folder) / "index.html").read_text()
    assert re.findall(r'class="head"><a href="#claim-([\w-]+)', page) == [
        "reversed",
        "ridge-no-zeros",
        "bounded",
        "doubtful",
    ]
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r' id="([^"]+)', page))
    assert set(re.findall(r'src="(\w+):', page)) == {"data"}
    assert page.count("<script") == 1
    assert "&lt;script&gt;*x*" in page


def test_a_claim_that_chooses_nothing_gets_figures_and_an_absent_measure_is_named(reproduced):
    text = claim_text(reproduced.folder, "mine")
    assert re.findall(r"figures/([\w-]+)", text) == ["mine-paired", "mine-risk-by-design-n"]
    assert "Results: risk" in text
    assert "asks to show test\\_mse" in text


@pytest.mark.parametrize(
    ("claim", "overrides"),
    [
        ("mine", "reps=120 seed=3 criterion.sigma=known"),
        ("lasso-corner-sparsity", "reps=120 seed=3"),
        ("ridge-no-zeros", "seed=3"),
    ],
)
def test_each_command_carries_the_overrides_that_its_claim_accepts(reproduced, claim, overrides):
    command, varied = re.findall(r"```sh\nshrinklab reproduce (.*)\n", claim_text(reproduced.folder, claim))
    assert command == f"{claim} {overrides}"
    assert varied.startswith(command.replace("seed=3", "seed=4"))
    for words in (command, varied):
        plan_book(shlex.split(words), Library(reproduced.folder / "conf"), DEFAULT_BOOK)


def test_a_deleted_report_comes_back_byte_for_byte_from_the_store_alone(copied):
    before, stored = contents(report_folder(copied)), contents(copied / "results" / "store" / "cells")
    shutil.rmtree(report_folder(copied))
    shutil.rmtree(copied / "conf")
    with (
        mock.patch.object(Pool, "submit", side_effect=AssertionError),
        mock.patch("numpy.random.default_rng", side_effect=AssertionError),
    ):
        assert shrinklab(copied, "report", "chapter").status == 0
    assert contents(report_folder(copied)) == before
    assert contents(copied / "results" / "store" / "cells") == stored


@pytest.mark.parametrize("lost", ["everything", "one cell"])
def test_an_interrupted_run_marks_what_is_missing(copied, lost):
    store = copied / "results" / "store"
    shutil.rmtree(store / "documents")
    [mine] = [own for own in find(Store(store.parent), "chapter").plan.claims if own.id == "mine"]
    key = mine.plan.settings[0].cells[0].key
    shutil.rmtree(store / "cells" if lost == "everything" else store / "cells" / key[:2] / key)
    done, table = shrinklab(copied, "report", "chapter"), verdicts(copied)
    assert table.verdict[["mine", "ridge-no-zeros"]].tolist() == ["inconclusive"] * 2
    assert table.effect[["mine", "ridge-no-zeros"]].isna().all()
    assert f"Missing from the store: {720 if lost == 'everything' else 120} of its 720" in claim_text(copied, "mine")
    assert "its check and its figure" in claim_text(copied, "ridge-svd-shrinkage")
    assert "Where it" not in claim_text(copied, "ridge-no-zeros")
    assert re.search(r"ridge-no-zeros +inconclusive .* unknown", done.out)
    assert "Next:   shrinklab reproduce ridge-no-zeros," in done.out


def test_a_cell_in_which_every_fit_fails_is_marked_and_fails_the_command(tmp_path):
    study = {"design": "gaussian_classes", "design.n": 20, "design.p": [2, 40], "estimator": "lda", "reps": 12}
    write_claims(tmp_path, wide={"study": study, "rule": {"test": "bound", "measure": "accuracy", "above": 0.5}})
    done, text = shrinklab(tmp_path, "reproduce", "wide"), claim_text(tmp_path, "wide")
    assert (done.status, verdicts(tmp_path).verdict["wide"]) == (1, "inconclusive")
    assert "12 of 12 fits failed" in text
    [replay] = re.findall(r"shrinklab replay .*", text)
    assert replay in done.err


def test_a_failed_document_costs_only_its_own_claim(tmp_path):
    broken = "number: 28\nstatement: So it is.\nidentity: shrinklab.bench.books.shrinkage.identities.lasso.absent"
    write(tmp_path, {"conf/claim/lasso-map.yaml": broken})
    done = shrinklab(tmp_path, "reproduce", "ridge-map", "lasso-map")
    assert verdicts(tmp_path).verdict.tolist() == ["supported", "inconclusive"]
    assert (done.status, "lasso-map. AttributeError" in done.err) == (1, True)


def test_the_manuals_page_links_only_to_what_it_has(copied):
    store, script = Store(copied / "results"), runpy.run_path(str(ROOT / "docs/refresh_verdicts.py"))
    with mock.patch.object(RunLogger, "finish"):
        results = workflow.report(store, find(store, "chapter")).results
    script["write_docs"](results, copied / "docs")
    page = (copied / "docs" / "verdicts.md").read_text()
    assert "| ridge-no-zeros | supported in part (conditional) |" in page
    assert re.findall(r"\]\((.*?)\)", page) == ["figures/constraint-geometry.svg"]
    assert (copied / "docs" / "figures" / "constraint-geometry.svg").exists()
    with pytest.raises(InputError, match="not a plain"):
        script["stored_chapter"](store.out)
