"""R's processes: their random numbers, their failures and their end."""

import os
import signal

import psutil
import pytest
from support import NO_MLFLOW, finish, needs_r, shrinklab, simulate, start, summary, wait_until

RANDOM = """shift <- runif(1); calls <- 0
fit <- function(X, y) {
  calls <<- calls + getOption("step", 1); options(step = 5)
  c(shift + calls, rnorm(ncol(X)))
}"""


def test_results_depend_on_neither_the_workers_nor_the_other_methods(study, tmp_path):
    study(RANDOM)
    study("shift <- 9; rnorm <- numeric; RNGkind('Wich')\nfit <- function(X, y) rnorm(ncol(X))", name="other")
    shrinklab(tmp_path, "run", "estimator=mine", "reps=30", "--jobs", 1)
    shrinklab(tmp_path, "run", "estimator=other,mine", "reps=30", "timeout=60", "--jobs", 2, "--out", "second")
    alone, together = summary(tmp_path).iloc[0], summary(tmp_path, out="second").iloc[1]
    assert alone.risk == together.risk and alone.variance > 1
    assert "These are the stored values." in shrinklab(tmp_path, "replay", "--rep", 17).stdout


def test_a_packages_settings_do_not_reach_another_script(study):
    needs_r("glmnet")
    study("fit <- function(X, y) {stopifnot(glmnet::glmnet.control()$fdev > 0); numeric(ncol(X))}")
    study("glmnet::glmnet.control(fdev = 0)\nfit <- function(X, y) numeric(ncol(X))", name="other")
    assert {status for _, one in simulate("estimator=other,mine", "reps=2") for status in one["status"]} == {"ok"}


def test_one_process_serves_all_the_fits_and_its_start_is_not_timed(study):
    study("Sys.sleep(1)\nfit <- function(X, y, k) {warning(Sys.getpid()); numeric(ncol(X))}")
    cells = [one for _, one in simulate("estimator=mine", "estimator.k=1,2", "design.n=50,60", "reps=3")]
    [message] = {message for one in cells for message in one["message"]}
    assert message.startswith("RWarning: ") and cells[0]["seconds"][0] < 1


@pytest.mark.parametrize(
    "trouble, status, message",
    [
        ("stop('no luck')", "error", "no luck (in fit(X, y))"),
        ("(function(k) Recall(k + 1))(1)", "error", "too"),
        ("{message('bye'); quit(status = 4)}", "crashed", "R quit with status 4. Its last words: bye"),
        ("tools::pskill(Sys.getpid(), 11)", "crashed", "caught segfault"),
        ("tools::pskill(Sys.getpid(), 9)", "crashed", "killed by SIGKILL"),
    ],
)
def test_trouble_costs_one_fit(study, capsys, trouble, status, message):
    study(f"fit <- function(X, y) {{if (y[1] < 0) {trouble}; coef(lm(y ~ X))}}")
    (_, mine), (_, ols) = simulate("estimator=mine,ols", "reps=6")
    good = mine["status"] == "ok"
    assert set(mine["status"]) == {"ok", status} and good[good.argmin() :].any()
    assert all(message in text for text in mine["message"][~good])
    assert mine["risk"][good] == pytest.approx(ols["risk"][good])
    assert "X = c(" not in capsys.readouterr().err  # a crash prints R's calls


def test_what_r_prints_goes_to_stderr(study, tmp_path):
    study(
        r"""cat("noise at the top\n")
        fit <- function(X, y) {
          cat(strrep("noise", 2e4), rawToChar(as.raw(255))); system("echo noise"); message("noise")
          closeAllConnections(); sink(tempfile()); coef(lm(y ~ X))
        }"""
    )
    process = start(tmp_path, "run", "estimator=mine,ols", "reps=3", "--jobs", 1)
    done = finish(process)
    assert "noisenoise" in done.stderr and "noise at" in done.stderr and "noisenoise" not in done.stdout
    assert "noise at" not in done.stdout
    mine, ols = summary(tmp_path).risk
    assert mine == pytest.approx(ols)


def test_a_time_limit_costs_one_fit_and_replay_shows_rs_calls(study, tmp_path):
    study("Sys.sleep(1.5)\nfit <- function(X, y) {while (y[1] < 0) NULL; coef(lm(y ~ X))}")
    study("inner <- function() stop('no luck')\nfit <- function(X, y) inner()", name="failing")
    done = shrinklab(tmp_path, "run", "estimator=mine,failing", "reps=6", "timeout=1", "--jobs", 1, status=1)
    assert "time limit of 1 s" in done.stderr and "no luck" in done.stderr
    assert list(summary(tmp_path).n_failed) == [1, 6]
    assert "  fit(X, y)\n  inner()\n" in shrinklab(tmp_path, "replay", "estimator=failing", status=1).stderr


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending, words", [("SIGKILL", []), ("SIGINT", []), ("SIGKILL", ["timeout=900"]), (None, [])])
def test_r_and_its_folder_go_with_the_command(study, tmp_path, ending, words):
    (scratch := tmp_path / "scratch").mkdir()
    study(
        "fit <- function(X, y, to, hang) {file.create(paste0(to, Sys.getpid())); while (hang) NULL; numeric(ncol(X))}",
        f"to: {tmp_path}/pid-\nhang: {bool(ending)}",
    )
    env = NO_MLFLOW | {"TMPDIR": str(scratch)}
    process = start(tmp_path, "run", "estimator=mine", "reps=2", *words, "--jobs", 1, env=env)
    if ending:
        wait_until(lambda: list(tmp_path.glob("pid-*")), process)
        assert list(scratch.glob("shrinklab-r-*"))
        os.kill(process.pid, signal.Signals[ending])
    finish(process, {"SIGKILL": -9, "SIGINT": 130, None: 0}[ending])
    [file] = tmp_path.glob("pid-*")
    wait_until(lambda: is_gone(int(file.name[4:])) and not list(scratch.glob("shrinklab-r-*")))
