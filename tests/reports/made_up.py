"""Seeded sweep results of realistic shapes, made without fitting anything."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from shrinklab.bench.measures import MEASURES
from shrinklab.reports.model.results import Curve, Failure, Published, SweepResults

CLASS_DESIGNS = ("separable", "gaussian_classes", "heavy_tailed_classes")
CLASSIFIERS = ("logistic", "logistic_mle", "lda", "qda")
UNTUNED = ("ols", "logistic_mle", "lda", "qda")
BETTER = {name: measure.better for name, measure in MEASURES.items() if measure.better}
AWKWARD = "=<b>a_b</b> 5% | $x^$ \\end{x} [red] ../../岭回归 & #1"


def _measures(cell, rng):
    scale = 100 / (cell.get("design.n") or 100) * (40 if (cell["estimator"], cell["design"]) == ("ols", "wide") else 1)
    bias2, variance = scale * rng.uniform(0.02, 0.15), scale * rng.uniform(0.15, 0.3)
    common = {"risk": bias2 + variance, "bias2": bias2, "variance": variance}
    if cell["design"] in CLASS_DESIGNS:
        excess = scale * rng.uniform(0.01, 0.03)
        errors = {"accuracy": 0.84 - excess, "bayes_error": 0.16, "excess_error": excess, "log_loss": 0.36 + 3 * excess}
        return common | errors | ({"no_mle": rng.uniform()} if cell["estimator"] == "logistic_mle" else {})
    recovery = 0.0 if cell["estimator"] in ("ols", "ridge") else rng.uniform(0.6, 0.9) / (1 + scale)
    rest = ("coef_mse", "coef_bias2", "coef_variance", "relative_risk", "pve", "sign_recovery", "path_recovery", "fdr")
    return (
        common
        | {"exact_recovery": recovery, "size": rng.uniform(4, 20), "false_positives": rng.uniform(0, 9)}
        | {name: rng.uniform(0.1, 0.9) for name in rest}
        | {"lam": rng.uniform(2, 300), "seconds": rng.uniform(2e-4, 3e-3)}
    )


def sweep(designs=("collinear",), estimators=("lasso",), criteria=("cv",), keys=None, reps=500):
    keys, rng, rows = keys or {}, np.random.default_rng(0), []
    for design, values, estimator in product(designs, product(*keys.values()), estimators):
        if (design in CLASS_DESIGNS) != (estimator in CLASSIFIERS):
            continue
        for criterion in ["none"] if estimator in UNTUNED else criteria:
            cell = {"design": design, "estimator": estimator, "criterion": criterion}
            cell |= dict(zip(keys, values, strict=True)) | {"reps": reps, "n_failed": 0}
            for name, value in _measures(cell, rng).items():
                cell |= {name: value, f"{name}_se": 0.0 if name == "bayes_error" else value * rng.uniform(0.02, 0.03)}
            rows.append(cell)
    summary = pd.DataFrame(rows)
    measures = tuple(name for name in summary if f"{name}_se" in summary)
    settings = [summary[field] for field in ["design", *(key for key in keys if key.startswith("design."))]]
    tied = pd.DataFrame(index=summary.index)
    for name in (name for name in measures if name in BETTER):
        score = (summary[name] * BETTER[name]).groupby(settings)
        close = score.transform("max") - summary[name] * BETTER[name] <= 2 * summary[f"{name}_se"]
        tied[name] = close & (score.transform("size") > 1)
    command = f"shrinklab run design={','.join(designs)} estimator={','.join(estimators)} reps={reps}"
    asked = (reps,) * len(rows)
    return SweepResults(
        "sweep", "3fa9c1", command, summary, tuple(keys), measures, asked, tied, MEASURES, versions={"numpy": "2"}
    )


def with_curves(results):
    curves = []
    for row, estimator in results.summary.drop_duplicates(["design", "estimator"])["estimator"].items():
        axis, value = ("size", np.arange(21.0)) if estimator == "forward" else ("lam", np.geomspace(1e3, 0.1, 21))
        freedom = np.linspace(0, 1, 21)
        table = pd.DataFrame({"value": value, "bias2": 4 * np.exp(-9 * freedom), "variance": 0.7 * freedom**1.5})
        table["risk"] = table["bias2"] + table["variance"]
        curves.append(Curve(row, axis, 200, table.join(0.03 * table.drop(columns="value").add_suffix("_se"))))
    return replace(results, curves=tuple(curves))


def with_failures(results, counts):
    summary = results.summary.copy()
    for row, count in counts.items():
        summary.loc[row, "n_failed"] = count
        if count == summary.loc[row, "reps"]:
            summary.loc[row, summary.columns[summary.columns.get_loc("n_failed") + 1 :]] = np.nan
    message = "The covariance of class 1 has no inverse. Set estimator.shrinkage above 0."
    failures = tuple(
        Failure(row, count, summary.loc[row, "reps"], message, f"shrinklab replay sweep {row} 17")
        for row, count in counts.items()
    )
    return replace(results, summary=summary, failures=failures)


def with_published(results, rows):
    risk = results.summary["risk"]
    return replace(results, published=tuple(Published(row, "risk", 1.1 * risk[row], 0.01, "Table 2") for row in rows))


def with_selection(results, features):
    rows = [
        {"row": row, "feature": feature, "frequency": 1 / (1 + index + row / 4), "frequency_se": 0.02}
        for row in results.summary.index
        for index, feature in enumerate(features)
    ]
    return replace(results, selection=pd.DataFrame(rows))


def with_columns(results, **columns):
    return replace(results, summary=results.summary.assign(**columns), swept=(*results.swept, *columns))


def awkward():
    """Every piece of a user's text is hostile to some format."""
    results = sweep([AWKWARD], ["lasso", AWKWARD], keys={"design.n": [50, 100], f"design.{AWKWARD}": [-0.5]})
    rename = {"size": AWKWARD, "size_se": f"{AWKWARD}_se"}
    results = replace(
        with_selection(with_published(with_failures(with_curves(results), {1: 3}), [0]), [AWKWARD, "-1"]),
        measures=tuple(rename.get(name, name) for name in results.measures),
        title=AWKWARD,
        description=AWKWARD,
        notes=(AWKWARD, "\x1b[31m\x00"),
        command=f"shrinklab run ``` '{AWKWARD}'",
        labels={f"estimator={AWKWARD}": AWKWARD},
    )
    return replace(results, summary=results.summary.rename(columns=rename))


GRID = sweep(["collinear", "wide"], ["ols", "ridge", "lasso"], ["cv", "bic"], {"design.n": [50, 100]})
BY_N = sweep(["collinear", "wide"], ["ridge", "lasso"], ["cv", "bic"], {"design.n": [400, 50, 100]})
