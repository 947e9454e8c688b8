"""The manual's pages, followed as printed in an empty folder."""

import re
import subprocess

import pytest
from support import ROOT, environment, needs_r, summary

BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def follow(page, folder):
    script = ["set -e"]
    for path, language, text in BLOCK.findall((ROOT / "docs" / page).read_text()):
        if path:
            script.append(f"mkdir -p $(dirname {path}); cat > {path} <<'END'\n{text}END")
        elif language == "sh":
            script.append(text)
    done = subprocess.run(
        ["bash", "-c", "\n".join(script)], cwd=folder, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_tutorial_ends_with_a_latex_table_of_their_method_and_ours(tmp_path):
    done = follow("tutorial.md", tmp_path)
    table = done.stdout[done.stdout.index("\\begin{tab") :]
    assert all(f"{risk:.3f}" in table for risk in summary(tmp_path / "robust", "first").risk)
    assert all(label in table for label in ("Huber", "Bayesian ridge", "Lasso", "Screening"))
    assert re.findall(r"Computed ([\d,]+)", done.stderr) == ["1,200", "300"]


def test_the_page_on_r_sets_glmnet_beside_our_lasso(tmp_path):
    needs_r("glmnet")
    follow("r.md", tmp_path)
    table = summary(tmp_path, "with_r")
    assert list(table.estimator) == ["glmnet", "glmnet", "lasso"]
    assert table.risk.nunique() == 3 and not table.n_failed.any()
    assert summary(tmp_path, "smooth").risk.notna().all()


@pytest.mark.parametrize(
    ("page", "name", "column"),
    [
        ("extending.md", "mine", "worst"),
        ("configuration.md", "growing", "design.p"),
        ("measures.md", "clinical", "design.n"),
        ("solve.md", "crossing", "design.s"),
        ("reports.md", "grid", "design.snr"),
    ],
)
def test_a_pages_examples_run(tmp_path, page, name, column):
    follow(page, tmp_path)
    assert summary(tmp_path, name)[column].notna().all()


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
    subprocess.run(["python", "adjust.py"], cwd=tmp_path, env=environment(), check=True)
    assert b"/FontFile2" in (tmp_path / "adjusted.pdf").read_bytes()


def test_a_study_is_handed_over_extended_taken_back_and_deleted(tmp_path):
    done = follow("store.md", tmp_path)
    assert re.findall(r"Computed ([\d,]+)", done.stderr) == ["80", "70"]
    assert "1 new plan, 70 new fits" in done.stdout and "Deleted 'first': 2 plans, 5 cells" in done.stdout
    assert set(summary(tmp_path, "first", "theirs").reps) == {30}
