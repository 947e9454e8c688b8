"""R's results (lm, glm, glmnet, leaps, lars, MASS) on public data, read from a folder beside the checkout.

prostate  Stamey, Kabalin, McNeal, Johnstone, Freiha, Redwine and Yang (1989)
saheart   Rousseauw, du Plessis, Benade, Jordaan, Kotze and Ferreira (1983)
vowel     Deterding (1989); Robinson and Niranjan
diabetes  Efron, Hastie, Johnstone and Tibshirani (2004)
hitters   StatLib, 1988 ASA poster session
default, smarket  James, Witten, Hastie and Tibshirani
longley   Longley (1967); certified values from NIST
iris      Anderson (1935), Fisher (1936)
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from estimators.support import coefficients, each, fitted, tuning
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit

from shrinklab import estimators as sl
from shrinklab.estimators.classifiers import SeparationWarning
from shrinklab.estimators.methods import discriminant, least_squares, logistic

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "reference"
pytestmark = pytest.mark.skipif(
    not FOLDER.is_dir(), reason=f"R's results and their data are not distributed with shrinklab; {FOLDER} is absent"
)
REGRESSIONS = ["prostate", "hitters", "diabetes"]


def table(name):
    return pd.read_csv(FOLDER / "data" / f"{name}.csv")


@cache
def expected(name):
    return json.loads((FOLDER / "expected" / f"{name}.json").read_text())


def scaled(X):
    return (X - X.mean()) / X.std()


@cache
def data(name):
    rows = table(name)
    if name == "prostate":
        return scaled(rows.iloc[:, :8])[rows.train == 1], rows.lpsa[rows.train == 1]
    if name == "hitters":
        rows = pd.get_dummies(rows.dropna(), prefix_sep="", drop_first=True, dtype=float)
        return rows[expected(name)["columns"]], rows.Salary
    if name == "saheart":
        rows["famhist"] = rows.famhist == "Present"
    if name == "default":
        rows = rows.assign(student=rows.student == "Yes", income=rows.income / 1000)
    target = {"saheart": "chd", "default": "default", "smarket": "Direction", "iris": "Species", "longley": "TOTEMP"}
    y = rows.pop(target.get(name, "y"))
    return rows.astype(float), y


def same(actual, wanted, digits=8):
    np.testing.assert_allclose(actual, wanted, rtol=10.0**-digits, atol=0)


def named(values, X):
    return [values.get(name, 0.0) for name in ["intercept", *X]]


@pytest.mark.parametrize("name", REGRESSIONS)
def test_least_squares(name):
    X, y = data(name)
    wanted = expected(name)["ols"]
    same(coefficients(sl.OLS().fit(X, y)), named(wanted["coef"], X))
    same(tuning(least_squares.ols, X.to_numpy(), y.to_numpy()).path.deviance, wanted["rss"])
    same(sl.Ridge(lam=[0], criterion="loo").fit(X, y).path_.scores, wanted["loocv_mse"])


@each(
    [
        sl.OLS(),
        *(kind(lam=0, standardize=on) for kind in (sl.Ridge, sl.Lasso, sl.Lars) for on in (True, False)),
        *(kind(size=6) for kind in (sl.BestSubset, sl.SwapSubset, sl.Stepwise)),
        sl.Streamwise(lam=0),
    ]
)
def test_longley_to_ten_digits(model):
    X, y = data("longley")
    same(coefficients(fitted(model, X, y)), named(expected("longley")["published"][0]["values"]["coef"], X), 10)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("search", ["best_subset", "forward", "backward"])
def test_subsets_of_every_size_and_the_criteria_on_them(name, search):
    X, y = data(name)
    wanted = expected(name)["subsets"][search]
    model = sl.BestSubset() if search == "best_subset" else sl.Stepwise(direction=search)
    for criterion, sigma in [("cp", "full"), ("aic", "profile"), ("bic", "profile")]:
        fit = fitted(model, X, y, criterion=criterion, sigma=sigma)
        assert fit.size_ == wanted["chosen_size"][criterion]
        same(np.diff(fit.path_.scores[1:]), np.diff([entry[criterion] for entry in wanted["models"]]))
    same(np.c_[fit.path_.intercept, fit.path_.coef][1:], [named(entry["coef"], X) for entry in wanted["models"]])


@pytest.mark.parametrize("name", REGRESSIONS)
def test_glmnet(name):
    X, y = data(name)
    X = scaled(X) if name == "hitters" else X
    for entry in expected(name)["penalised"]:
        lam, l2 = len(y) * entry["lambda"] * np.array([2 * entry["l1_ratio"], 1 - entry["l1_ratio"]])
        models = [sl.ElasticNet(lam=lam, l2=l2)]
        models += [sl.Ridge(lam=l2)] * bool(lam == 0)
        models += [sl.Lasso(lam=lam), sl.Lasso(lam=lam, solver="descent")] * bool(l2 == 0)
        for model in models:
            same(coefficients(fitted(model, X, y, standardize=False)), named(entry["coef"], X), 6)


def test_prostate_shrinkage_table():
    X, y = data("prostate")
    rows, wanted = table("prostate"), expected("prostate")
    X_test, y_test = scaled(rows.iloc[:, :8])[rows.train == 0], rows.lpsa[rows.train == 0]
    for key, model in {
        "ols": sl.OLS(),
        "best_subset_2": sl.BestSubset(size=2),
        "ridge_df5": sl.Ridge(lam=wanted["ridge_df5"]["lambda"], standardize=False),
        "lasso_book": sl.Lasso(lam=2 * len(y) * wanted["lasso_book"]["lambda"]),
    }.items():
        same(coefficients(model.fit(X, y)), named(wanted[key]["coef"], X))
        same(np.mean((model.predict(X_test) - y_test) ** 2), wanted[key]["test_mse"])


@pytest.mark.parametrize(("key", "kind"), [("lar", sl.Lars), ("lasso", sl.Lasso)])
def test_knots(key, kind):
    X, y = data("diabetes")
    wanted = expected("diabetes")[key]
    path = kind(lam=0, standardize=False).fit(X, y).path_
    assert path.events.tolist() == np.ravel(wanted["actions"]).tolist()
    same(path.knots, 2 * np.array(wanted["lambda"]))
    at_knots = kind(lam=[*path.knots, 0], standardize=False, criterion="cp").fit(X, y).path_
    same(at_knots.coef, wanted["coef_at_knots"])
    assert at_knots.chosen == wanted["cp_min_step"]


@pytest.mark.parametrize("name", ["prostate", "diabetes"])
@pytest.mark.parametrize("solver", ["homotopy", "descent"])
def test_lasso_cross_validation(name, solver):
    X, y = data(name)
    wanted, n = expected(name)["lasso_cv"], len(y)
    model = sl.Lasso(lam=2 * n * np.array(wanted["lambda"]), folds=PredefinedSplit(np.arange(n) % 10), solver=solver)
    for criterion, key in [("cv", "lambda_min"), ("cv_1se", "lambda_1se")]:
        fit = fitted(model, X, y, standardize=False, criterion=criterion)
        same(fit.path_.scores, wanted["cv_mse"])
        same(fit.lam_, 2 * n * wanted[key])


@pytest.mark.parametrize(
    ("name", "key", "rows"),
    [
        *(("saheart", f"logistic_{p}", slice(None)) for p in (4, 7, 9)),
        ("default", "logistic", slice(None)),
        ("default", "logistic_balance", slice(None)),
        ("smarket", "logistic_all", slice(None)),
        ("smarket", "logistic_lag12", slice(998)),
        ("iris", "logistic_virginica_vs_versicolor", slice(50, None)),
    ],
)
def test_logistic_mle_and_wald_errors(name, key, rows):
    (X, y), wanted = data(name), expected(name)[key]
    X, y = X[list(wanted["coef"])[1:]][rows], y[rows]
    fit = sl.Logistic(lam=[0], criterion="bic").fit(X, y)
    same(coefficients(fit), named(wanted["coef"], X))
    same(np.append(fit.intercept_se_, fit.coef_se_), named(wanted["se"], X))
    same(fit.path_.scores, wanted["bic"])


def test_penalised_logistic():
    X, y = data("saheart")
    X = scaled(X.drop(columns=["adiposity", "typea"]))
    for entry in expected("saheart")["l2_logistic"]:
        fit = sl.Logistic(lam=len(y) * entry["lambda"] / 2, standardize=False).fit(X, y)
        same(coefficients(fit), named(entry["coef"], X))


def test_three_irises_have_no_mle():
    with pytest.warns(SeparationWarning):
        assert sl.Logistic(lam=0).fit(*data("iris")).status_ == "no_mle"


def training_and_test(name):
    if name == "vowel":
        return *data("vowel_train"), *data("vowel_test")
    X, y = data(name)
    if name == "smarket":
        X, early = X[["Lag1", "Lag2"]], X.Year < 2005
        return X[early], y[early], X[~early], y[~early]
    X = X[["balance", "student"]] if name == "default" else X
    return X, y, X, y


@pytest.mark.parametrize("name", ["vowel", "default", "smarket", "iris"])
@pytest.mark.parametrize("kind", [sl.LDA, sl.QDA])
def test_discriminants(name, kind):
    X, y, X_test, y_test = training_and_test(name)
    fit, wanted = kind().fit(X, y), expected(name)[kind.__name__.lower()]
    assert (fit.predict(X) != y).sum() == wanted["train_errors"]
    assert confusion_matrix(fit.predict(X_test), y_test).tolist() == wanted["eval_confusion"]
    posterior = fit.predict_proba(X_test)[wanted["posterior_rows_0based"]]
    np.testing.assert_allclose(posterior, wanted["posterior"], rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize(
    ("key", "function"),
    [("indicator_regression", discriminant.indicator_regression), ("multinomial_logistic", logistic.logistic_mle)],
)
def test_vowel_error_counts(key, function):
    X, y, X_test, y_test = (part.to_numpy() for part in training_and_test("vowel"))
    fit, wanted = tuning(function, X, y - 1, count=11).path.fit(0), expected("vowel")[key]
    assert (fit.scores(X).argmax(axis=0) != y - 1).sum() == wanted["train_errors"]
    assert (fit.scores(X_test).argmax(axis=0) != y_test - 1).sum() == wanted["eval_errors"]


def test_vowel_multinomial_coefficients():
    fit = sl.Logistic(lam=0).fit(*data("vowel_train"))
    rows = np.c_[fit.intercept_, fit.coef_]
    same((rows - rows[0]).T, expected("vowel")["multinomial_logistic"]["coef"])
