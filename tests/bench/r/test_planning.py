"""What is refused before any fit, and what decides an R method's keys in the store."""

import subprocess

import pytest
from support import BIN, NO_MLFLOW, Shelf, plan, shrinklab, simulate, write

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep

OLS = "fit <- function(X, y, shrink = 1) shrink * coef(lm(y ~ X))"


def keys(*words):
    return {cell.estimator.name: cell.key for _, cell in plan(*words).cells()}


@pytest.mark.parametrize(
    "code, lines, message",
    [
        ("fit <- function(X, y) {\n1 +* 2}", "", r"mine.R:2:4: unexpected '\*'"),
        ("library(notthere)\n" + OLS, "", r'install.packages\("notthere"\)'),
        ("fit <- function(X, y) notthere::f(X[, 1], y)", "", "no package notthere"),
        ("stop('not today')", "", "not today"),
        ("quit(status = 3)", "", "R quit with status 3"),
        ("soft <- function(z, t) z", "", "should define a function of X and y"),
        (OLS, "shrnk: 2", "Did you mean 'shrink'"),
        (OLS, "task: regresion", "Did you mean 'regression'"),
        (OLS, "task: classes", "it is for classes"),
        ("fit <- function(X, y, k) 0", "", "needs a value for estimator.k"),
    ],
)
def test_refusals(study, code, lines, message):
    study(code, lines)
    with pytest.raises(InputError, match=message):
        plan("estimator=mine", "design=independent")


def test_a_script_is_found_in_the_root_and_may_take_a_built_in_name(study, tmp_path):
    write(tmp_path, {"conf/estimator/elastic_net.yaml": "r: code/net.R"})
    with pytest.raises(InputError, match=r"no script code/net\.R"):
        plan("estimator=elastic_net")
    write(tmp_path, {"code/net.R": "if (requireNamespace('notthere', quietly = TRUE)) notthere::f()\n" + OLS})
    [(_, cell)] = plan("estimator=elastic_net").cells()
    assert (cell.estimator.target, cell.estimator.is_built_in, cell.criterion) == ("r:code/net.R", False, None)


FILES = {
    "conf/estimator/mine.R": """source("lib/a.R", chdir = TRUE); source("beside.R")
fit <- function(X, y, path) {
  read <- function(name) scan(name, quiet = TRUE)
  k <- b + beside + read(file.path("data", "w.txt")) + read(file.path("more", paste0(1, ".txt"))) + read(path)
  c(k + nchar(Sys.getenv("SHIFT")), numeric(ncol(X)))
}""",
    "lib/a.R": "source('b.R')",
    "lib/b.R": "b <- 1",
    "conf/estimator/beside.R": "beside <- 1",
    "data/w.txt": "1",
    "more/1.txt": "1",
    "keyed.txt": "1",
}


def test_an_edit_to_anything_that_it_reads_changes_its_key_and_no_other(study, tmp_path, monkeypatch):
    study("", "path: keyed.txt")
    study(OLS, name="other")
    write(tmp_path, FILES)
    before = keys("estimator=mine,other,ols")
    write(tmp_path, {"data/unread.txt": "1"})
    assert keys("estimator=mine,other,ols") == before
    monkeypatch.setenv("SHIFT", "1")
    for edit in [{}, *({name: f"{text}\n"} for name, text in FILES.items())]:
        write(tmp_path, edit)
        now = keys("estimator=mine,other,ols")
        assert [name for name in now if now[name] != before[name]] == ["mine"], edit
        before = now


def test_what_runs_is_what_was_hashed(study, tmp_path):
    study("", "path: keyed.txt")
    write(tmp_path, FILES)
    planned, resources = plan_sweep(["estimator=mine", "reps=2"], Library())
    write(tmp_path, dict.fromkeys(FILES, "stop('edited')"))
    [records] = Shelf().fill(planned.settings, resources).values()
    assert list(records["status"]) == ["ok", "ok"], records["message"]


def test_a_packages_version_is_in_the_key_and_is_checked_on_the_worker(study, tmp_path, monkeypatch):
    def install(version):
        about = f"Package: tiny\nVersion: {version}\nTitle: T\nDescription: T.\nLicense: MIT\nAuthor: A\n"
        write(tmp_path, {"tiny/DESCRIPTION": about, "tiny/NAMESPACE": "export(one)", "tiny/R/one.R": "one <- 1"})
        code = "install.packages('tiny', 'packages', repos = NULL, type = 'source')"
        subprocess.run(["Rscript", "-e", code], check=True, capture_output=True)

    (tmp_path / "packages").mkdir()
    monkeypatch.setenv("R_LIBS", str(tmp_path / "packages"))
    study("fit <- function(X, y) tiny::one * coef(lm(y ~ X))")
    install("1.0")
    planned, resources = plan_sweep(["estimator=mine", "reps=2"], Library())
    install("1.1")
    [(key, records)] = Shelf().fill(planned.settings, resources).items()
    assert keys("estimator=mine")["mine"] != key
    assert set(records["status"]) == {"no_resources"}
    assert "tiny is 1.1, but the run began with 1.0" in records["message"][0]


def test_it_is_probed_for_robustness_as_any_users_method(study):
    study("fit <- function(X, y, clip) coef(lm(pmin(y, clip) ~ X))")
    cells = simulate("estimator=mine", "estimator.clip=10,1e9", "design.noise=t", "reps=2")
    assert [one.results.is_robust for _, one in cells] == [True, False]


def test_without_r_a_message_says_how_to_get_it_and_the_rest_works(study, tmp_path):
    study(OLS)
    shrinklab(tmp_path, "run", "estimator=mine", "reps=3", "--jobs", 1)
    without = {"env": NO_MLFLOW | {"PATH": str(BIN)}}
    assert "cran.r-project.org" in shrinklab(tmp_path, "run", "estimator=mine", status=2, **without).stderr
    listed = shrinklab(tmp_path, "list", "estimator", **without).stdout
    assert "Rscript" in listed and "ridge" in listed
    assert "mine" in shrinklab(tmp_path, "report", **without).stdout
