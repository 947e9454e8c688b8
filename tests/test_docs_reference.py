"""The manual's pages of reference, followed as printed in an empty folder."""

import re

import pandas as pd
from manual import follow, not_run
from support import summary


def test_the_page_on_extending_adds_each_kind_of_option(tmp_path):
    follow("extending.md", tmp_path)
    assert summary(tmp_path, "mine").worst.notna().all()
    assert len(pd.read_csv(tmp_path / "rep3.csv")) == 50


def test_the_page_on_configuration_runs_both_styles_of_study(tmp_path):
    follow("configuration.md", tmp_path)
    assert set(summary(tmp_path, "growing")["design.p"]) == {25, 100}
    assert set(summary(tmp_path, "wide-50").design) == {"wide"}


def test_the_page_on_measures_takes_n_from_the_events(tmp_path):
    follow("measures.md", tmp_path)
    assert list(summary(tmp_path, "clinical")["design.n"]) == [160, 320]


def test_the_page_on_solving_finds_its_roots(tmp_path):
    follow("solve.md", tmp_path)
    assert list(pd.read_csv(tmp_path / "results/reports/size/solution.csv").status) == ["found"]
    assert summary(tmp_path, "crossing")["design.s"].notna().all()


def test_the_page_on_reports_lists_the_sections_of_its_own(tmp_path):
    follow("reports.md", tmp_path)
    headings = re.findall(r"^## (.*)", (tmp_path / "results/reports/grid/report.md").read_text("utf-8"), re.MULTILINE)
    assert {"Overview", "Settings", "Results", "Paired differences", "Methods"} <= set(headings)


def test_the_page_on_theory_has_a_formula_for_every_cell(tmp_path):
    follow("theory.md", tmp_path)
    table = summary(tmp_path)
    assert len(table) == 6 and table.risk_theory.notna().all()


def test_the_page_on_estimators_fits_each_class(tmp_path):
    assert follow("estimators.md", tmp_path).stdout == "[0 1]\n"


def test_the_page_on_claims_judges_some_and_plans_the_chapter(tmp_path):
    only_plan = 'shrinklab() { if [ "$*" = reproduce ]; then set -- reproduce --dry-run; fi; command shrinklab "$@"; }'
    done = follow("claims.md", tmp_path, {r"\A": f"{only_plan}\nshrinklab reproduce\n"})
    reports = tmp_path / "results/reports"
    assert "supported" in done.stdout and (reports / "lecture/index.html").exists()
    assert not (reports / "chapter").exists()


def test_the_page_on_plots_saves_each_kind_in_its_format(tmp_path):
    follow("plots.md", tmp_path)
    starts = {
        "risk.pdf": b"%PDF",
        "winner.svg": b"<?xml",
        "map.png": b"\x89PNG",
        "box.pdf": b"%PDF",
        "zip.pdf": b"%PDF",
    }
    assert {name: (tmp_path / name).read_bytes()[: len(start)] for name, start in starts.items()} == starts
    assert b"/FontFile2" in (tmp_path / "adjusted.pdf").read_bytes()


def test_a_study_is_handed_over_extended_taken_back_and_deleted(tmp_path):
    done = follow("store.md", tmp_path, env=None)
    assert re.findall(r"Computed ([\d,]+)", done.stderr) == ["80", "70"]
    assert "1 new plan, 70 new fits" in done.stdout and "Deleted 'first': 2 plans, 5 cells" in done.stdout
    assert set(summary(tmp_path, "first", "theirs").reps) == {30}
    layout = not_run("store.md").replace("NAME", "first")
    assert all((tmp_path / "theirs" / name).exists() for name in re.findall(r"^  (\S+)", layout, re.MULTILINE))
    folder, listed = re.search(r"(reports/first/) +(.*)", layout).groups()
    listed = re.sub(r"(\w+\.)\{(.*)\}", lambda m: ", ".join(m[1] + end for end in m[2].split(",")), listed)
    assert [name for name in listed.split(", ") if not (tmp_path / "theirs" / folder / name).exists()] == []
