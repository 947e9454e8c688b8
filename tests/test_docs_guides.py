"""The manual's guides, followed as printed in an empty folder."""

import re
import socket

import numpy as np
import pandas as pd
from manual import follow, not_run
from support import needs_r, shrinklab, summary


def test_the_readmes_sweep_gives_its_picture(tmp_path):
    done = follow("README.md", tmp_path, {r"reps=\d+": "reps=10"})
    assert len(summary(tmp_path, "where")) == 6 * 6 * 3
    assert (tmp_path / "where.svg").read_bytes().startswith(b"<?xml")
    assert "Draws won" in done.stdout and "double_descent" in done.stdout


def test_the_tutorial_ends_with_a_latex_table_of_their_method_and_ours(tmp_path):
    done = follow("tutorial.md", tmp_path, env=None)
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


def test_each_newcomers_own_way_agrees_with_ours(tmp_path):
    needs_r("glmnet")
    lines = follow("coming-from.md", tmp_path).stdout.splitlines()

    def numbers(label):
        found = (line.removeprefix(label) for line in lines if line.startswith(label))
        return np.array([re.findall(r"-?\d+\.?\d*", line) for line in found], float)

    slopes = pd.read_csv(tmp_path / "results/reports/slopes/coefficients.csv")
    assert len(slopes) == 2 * 3 and slopes.coverage.between(0.88, 1).all()

    [theirs], [ours] = numbers("glmnet:"), numbers("shrinklab:")
    assert 0 < np.count_nonzero(theirs[1:]) < 5
    np.testing.assert_allclose(ours, theirs, atol=2e-4)

    _, risk, se = numbers("loop:").T
    table = summary(tmp_path, "loop")
    assert len(risk) == len(table) == 4
    assert (np.abs(risk - table.risk) < 4 * np.hypot(se, table.risk_se)).all()


def test_the_page_on_notebooks_runs_as_a_script(tmp_path):
    follow("notebooks.md", tmp_path)
    assert set(summary(tmp_path).estimator) == {"lasso", "HuberRegressor", "thresholded"}
    assert any((tmp_path / "results/reports/sweep").glob("compare-*.csv"))


def test_the_page_on_tables_reads_them_and_shows_a_real_refusal(tmp_path):
    rng = np.random.default_rng(0)
    houses = pd.DataFrame(rng.normal(size=(60, 5)), columns=["area", "age", "garden", "distance", "price"])
    houses.to_csv(tmp_path / "houses.csv", index=False)
    visits = pd.DataFrame(rng.normal(size=(60, 3)), columns=["dose", "weight", "pressure"])
    visits.assign(patient=[f"p{row // 3}" for row in range(60)]).to_csv(tmp_path / "visits.csv", index=False)
    follow("own-data.md", tmp_path, {r"^shrinklab run .*": r"\g<0> reps=12"})
    assert summary(tmp_path, "houses").test_mse.notna().all() and summary(tmp_path, "visits").test_mse.notna().all()
    assert summary(tmp_path, "simulated").bias2.notna().all()

    houses["sold on"] = pd.date_range("2024-01-02", periods=60)
    (tmp_path / "houses.csv").write_text("Sales\nNorth office\n" + houses.to_csv(index=False))
    words = "run", "design=table", "design.path=houses.csv", "design.target=price"
    refusal = shrinklab(tmp_path, *words, status=2).stderr
    assert re.fullmatch(re.escape(not_run("own-data.md")).replace("…", ".*"), refusal), refusal


def test_the_page_on_clusters_runs_on_its_scheduler(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    listening = f"until (: > /dev/tcp/127.0.0.1/{port}) 2> /dev/null; do kill -0 %1; sleep 0.1; done"
    swaps = {
        "8786": str(port),
        "--no-dashboard": "--no-dashboard --dashboard-address 127.0.0.1:0",
        "^dask worker": f"{listening}\ndask worker",
        r"reps=\d+": "reps=10",
    }
    done = follow("cluster.md", tmp_path, swaps)
    assert "Receive client connection" in done.stderr
    assert set(summary(tmp_path).design) == {"collinear", "wide"} and not summary(tmp_path).n_failed.any()
