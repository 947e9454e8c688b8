import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from support import NO_MLFLOW, Shelf, computed, plan, shrinklab, write

from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.specs import PartSpec
from shrinklab.bench.store.records import Records
from shrinklab.reports.methods.account import Variants
from shrinklab.reports.methods.criteria import criterion_account
from shrinklab.reports.methods.designs import design_accounts
from shrinklab.reports.methods.estimators import estimator_account
from shrinklab.reports.methods.section import methods_section
from shrinklab.reports.model.protocol import WITHHELD, Option, Scenario
from shrinklab.reports.model.results import Layout
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.render.latex import escape, section_latex
from shrinklab.reports.render.markdown import section_markdown

LIBRARY = Library()
OPTIONS = [(group, name) for group in ("design", "estimator", "criterion") for name in LIBRARY.files(group)]
OTHER_VALUES = {
    "beta": "falling",
    "noise": "laplace",
    "kind": "noisy",
    "solver": "descent",
    "rule": "alpha_investing",
    "covariance": [[1, 0], [0, 1]],
    "missing": "keep",
    "copies": "apart",
    "totals": "drop",
    "norm": 2,
    **{name: ["x"] for name in ("drop", "text", "keep")},
    "sigma": 7,
}
NEEDS = {"nu": {"noise": "t"}, "binary_rate": {"binary": 2}, "fixed_beta": {"beta": "random"}}
SIMULATING = ("s", "strength", "norm2", "fixed_beta", "sigma", "snr", "noise", "nu")
UNSAID = {"n", "p", "task", "header", "sep", "decimal", "thousands", "skip_rows", "encoding"}
"""The first three come from the setting, and the others only say how a file is read."""


def words_for(group, spec, keys):
    option = Option(spec.name, spec.label, spec.target, keys)
    if group == "design":
        accounts = design_accounts([Scenario(option, (), (), "", 0, 1, "regression", 100, 20, False)])
    elif group == "estimator":
        accounts = [estimator_account(option, has_grid=True)]
    else:
        accounts = [criterion_account(option, ["regression", "classes"])]
    return Variants(accounts).prose()


@pytest.mark.parametrize(("group", "name"), OPTIONS)
def test_every_built_in_option_has_words_that_each_of_its_keys_changes(group, name):
    spec = PartSpec(LIBRARY, group, name)
    usual = spec.defaults | {"table": {"path": "a.csv", "target": "y"}, "covariance": {"covariance": "c.npy"}}.get(
        name, {}
    )
    assert spec.target not in words_for(group, spec, usual)
    for key in usual.keys() - UNSAID:
        base = usual | ({"beta": "first"} if name == "table" and key in SIMULATING else {}) | NEEDS.get(key, {})
        other = "b.csv" if key == "path" else not base[key] if isinstance(base[key], bool) else OTHER_VALUES.get(key, 7)
        text = words_for(group, spec, base | {key: other})
        assert text != words_for(group, spec, base), key
        assert "None" not in text
        assert "U+" not in escape(text)
        words_for(group, spec, base | {key: WITHHELD})


def section(planned, shelf):
    return methods_section(Summary(sweep_results(planned, "id", summarise_plan(planned, shelf))), Layout())


class Empty(Shelf):
    def read(self, key, reps):
        return Records.of([])


def unrun(*words):
    return section_markdown(section(plan(*words), Empty()))


def test_fixed_and_varied_settings_are_told_apart():
    text = unrun("design=collinear", "design.n=50,100", "design.noise=gaussian,t", "design.snr=2", "seed=1,2")
    assert "We set p = 20, ρ = 0.9, s = 5, SNR = 2 and ν = 3. We varied n over {50, 100}." in text
    assert "Crossing the errors and n gave 4 settings." in text
    assert "each of the seeds 1 and 2" in text
    assert "The run is unfinished" in text


def test_settings_that_are_not_crossed_are_listed():
    text = unrun("design=independent", "design.n=20,40", "design.p=${design.n}", "estimator=ridge")
    assert "| Setting | n | p |\n| :-- | :-- | :-- |\n| 1 | 20 | 20 |\n| 2 | 40 | 40 |" in text


def test_it_says_where_a_method_was_left_out_and_how_a_run_stops():
    text = unrun("design=wide,separable", "estimator=lasso,lda", "precision.measure=risk", "precision.se=0.02")
    assert "We fitted it only on “Wide (p \\> n)”." in text
    assert "until the SE of risk was at most 0.02" in text


def test_a_table_is_named_without_its_folder(tmp_path):
    rows = np.random.default_rng(0).normal(size=(40, 3))
    pd.DataFrame(rows, columns=["a", "b", "y"]).to_csv(tmp_path / "t.csv", index=False)
    words = (f"design.path='{tmp_path}/t.csv'", "design.target=y", "estimator=ols", "reps=3")
    text = section_markdown(section(*computed(*words)))
    assert all(
        part in text for part in ("the table t.csv,", "n = 30, p = 2 and f = 0.25", "Nadeau", "No truth was known")
    )
    assert tmp_path.name not in text


def test_a_plug_in_is_described_from_the_store_without_its_secrets(tmp_path):
    files = {
        "own.py": "def fit(X, y, level=1, api_key='', source=''):\n    assert y[0] > 0\n    return X[0] * 0",
        "conf/estimator/own.yaml": "_target_: own.fit\nlabel: <b>100%</b>\nhelp: Costs $5 & \\more_\n"
        "level: 3\napi_key: typed-in\nsource: ${oc.env:SOURCE,fallback-value}",
    }
    write(tmp_path, files)
    run = ("run", "estimator=own", "reps=10", "--jobs=1")
    shrinklab(tmp_path, *run, env=NO_MLFLOW | {"SOURCE": "from-outside"})
    for name in files:
        (tmp_path / name).unlink()
    shutil.rmtree(tmp_path / "results/reports")
    shrinklab(tmp_path, "report")
    md, tex, page = (
        (tmp_path / "results/reports/sweep" / n).read_text() for n in ("methods.md", "methods.tex", "index.html")
    )
    assert r"The method “\<b\>100%\</b\>” was fitted by own.fit. Costs \$5 \& \\more\_. We set level = 3," in md
    assert r"Costs \$5 \& \textbackslash{}more\_." in tex
    assert "<b>100%" not in page
    assert " failed; these were left out" in md
    assert not any(secret in md + tex + page for secret in ("typed-in", "fallback-value", "from-outside"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_sections_of_the_shipped_studies_compile(tmp_path):
    plans = [plan(f"study={name}") for name in ("fan_li", "clinical", "zou_hastie")]
    plans.append(
        plan("design=glob(*)", "estimator=glob(*,exclude=best_subset)", "criterion=glob(*)", "measure=coefficients")
    )
    body = "".join(section_latex(section(one, Empty())) for one in plans)
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "U+" not in body
