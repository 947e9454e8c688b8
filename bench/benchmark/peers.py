"""Times the Python peers for one problem. It is a script, so that any interpreter can run it.

    python peers.py WORK FOLDER N P SECONDS

It prints a line of JSON for each peer that is installed. Peers run at their default tolerances.
"""

import json
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

Peer = tuple[str, Callable[[], Any], Callable[[Any], dict[str, Any]]]
"""A name, what is timed, and how its result is put in shrinklab's terms."""


def timed(work: Callable[[], Any], seconds: float) -> tuple[float, Any]:
    """The median time of at least three warm calls; or of two calls, the second, if they are slow."""
    result = work()
    times: list[float] = []
    while sum(times) < seconds or (len(times) < 3 and sum(times) < 3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def pilot_weights(X: Any, y: Any) -> Any:
    (n, p), centred = X.shape, y - y.mean()
    pilot = (
        np.linalg.solve(X.T @ X, X.T @ centred)
        if n >= 2 * p
        else X.T @ np.linalg.solve(X @ X.T + n * np.eye(n), centred)
    )
    return 1 / np.abs(pilot)


def _linear(model: Any, **more: Any) -> dict[str, Any]:
    return {"coef": np.ravel(model.coef_).tolist(), "intercept": float(np.ravel(model.intercept_)[0]), **more}


def scikit_learn(work: str, X: Any, y: Any) -> Iterator[Peer]:
    lm, da = import_module("sklearn.linear_model"), import_module("sklearn.discriminant_analysis")
    n, p = X.shape
    path = {"cv": 10, "eps": 1e-3 if n > p else 1e-2}  # never a longer path than ours

    def lasso(model: Any) -> dict[str, Any]:
        return _linear(model, lam=2 * n * model.alpha_)

    def adaptive(model: Any) -> dict[str, Any]:
        weights = pilot_weights(X, y)
        return lasso(model) | {"coef": (model.coef_ / weights).tolist(), "weights": weights.tolist()}

    def labels(model: Any) -> dict[str, Any]:
        return {"labels": model.predict(X).tolist()}

    def peer(model: Any, describe: Callable[[Any], dict[str, Any]], name: str = "") -> Peer:
        return f"sklearn {name or type(model).__name__}", lambda: model.fit(X, y), describe

    if work == "lasso":
        yield from (peer(lm.LassoCV(**path), lasso), peer(lm.LassoLarsCV(cv=10), lasso))
    elif work == "adaptive_lasso":
        for model in (lm.LassoCV(**path), lm.LassoLarsCV(cv=10)):
            yield f"sklearn {type(model).__name__}", lambda m=model: m.fit(X / pilot_weights(X, y), y), adaptive  # type: ignore[misc]
    elif work == "lars":
        yield peer(lm.LarsCV(cv=10), lambda model: {})  # the objective is compared with R's lars instead
    elif work == "elastic_net":
        yield peer(lm.ElasticNetCV(**path), lambda model: _linear(model, lam=n * model.alpha_, l2=n * model.alpha_ / 2))
    elif work == "ols":
        yield peer(lm.LinearRegression(), _linear)
    elif work == "ridge_loo":
        yield peer(lm.RidgeCV(np.geomspace(1e-2, 1e5, 100)), lambda model: _linear(model, lam=model.alpha_))
    elif work == "logistic_mle":
        yield from (peer(lm.LogisticRegression(C=np.inf, solver=s), _linear, s) for s in ("lbfgs", "newton-cholesky"))
    elif work == "logistic":
        for solver in ("lbfgs", "newton-cholesky")[: 1 + (n > p)]:
            model = lm.LogisticRegressionCV(Cs=40, cv=10, solver=solver, scoring="neg_log_loss")
            yield peer(
                model, lambda m: _linear(m, lam=0.5 / float(np.ravel(m.C_)[0])), f"LogisticRegressionCV {solver}"
            )
    elif work == "lda":
        yield from (peer(da.LinearDiscriminantAnalysis(solver=s), labels, f"LDA {s}") for s in ("svd", "lsqr"))
    elif work == "lda_tuned":
        search = import_module("sklearn.model_selection").GridSearchCV
        grid = {"shrinkage": np.linspace(0.01, 1, 25 if n > p else 2)}  # a wide fit takes it most of a second
        model = search(da.LinearDiscriminantAnalysis(solver="lsqr"), grid, cv=10, scoring="neg_log_loss")
        yield peer(model, lambda model: {}, "LDA in GridSearchCV")
    elif work == "qda":
        yield peer(da.QuadraticDiscriminantAnalysis(), labels, "QDA")


def skglm(work: str, X: Any, y: Any) -> Iterator[Peer]:
    if work in ("lasso", "logistic_lasso"):
        (n, p), is_lasso = X.shape, work == "lasso"
        datafits, solvers = import_module("skglm.datafits"), import_module("skglm.solvers")
        datafit, solver = (
            (datafits.Quadratic(), solvers.AndersonCD()) if is_lasso else (datafits.Logistic(), solvers.ProxNewton())
        )
        keys = {"cv": 10, "n_alphas": 100, "eps": 1e-3 if n > p and is_lasso else 1e-2}
        penalty = import_module("skglm.penalties").L1(1.0)
        model = import_module("skglm.cv").GeneralizedLinearEstimatorCV(datafit, penalty, solver, **keys)
        response, scale = (y, 2 * n) if is_lasso else (2 * y - 1, n)
        yield "skglm", lambda: model.fit(X, response), lambda model: _linear(model, lam=scale * model.alpha_)


def pycasso(work: str, X: Any, y: Any) -> Iterator[Peer]:
    """Its paths end sooner than ours, and each where it likes, which its own cross-validation refuses. So we loop."""
    is_logistic, fold_of = work == "logistic_lasso", np.arange(len(y)) % 10
    keys = {"family": "binomial"} if is_logistic else {"penalty": work, "gamma": 3.0 if work == "mcp" else 3.7}

    def path(rows: Any, **grid: Any) -> Any:
        solver = import_module("pycasso").Solver(X[rows], y[rows], **keys, **grid)
        solver.train()
        return solver

    def tune() -> dict[str, Any]:
        whole, losses = path(slice(None)), []
        for test in fold_of == np.arange(10)[:, None]:
            fits = path(~test, lambdas=np.array(whole.lambdas)).coef()
            fitted = fits["beta"] @ X[test].T + fits["intercept"][:, None]
            each = np.logaddexp(0, (1 - 2 * y[test]) * fitted) if is_logistic else (y[test] - fitted) ** 2
            losses.append(each.sum(axis=1))
        best, fits = int(np.argmin([sum(point) for point in zip(*losses, strict=False)])), whole.coef()
        lam = float(whole.lambdas[best]) * len(y) * (1 if is_logistic else 2)
        return {"coef": fits["beta"][best].tolist(), "intercept": float(fits["intercept"][best]), "lam": lam}

    yield "pycasso", tune, dict


def firthmodels(work: str, X: Any, y: Any) -> Iterator[Peer]:
    for backend in ("numba", "numpy") if find_spec("numba") else ("numpy",):
        model = import_module("firthmodels").FirthLogisticRegression(backend=backend)
        yield f"firthmodels {backend}", partial(model.fit, X, y), _linear


def abess(work: str, X: Any, y: Any) -> Iterator[Peer]:
    if work == "swap_subset":
        model = import_module("abess").LinearRegression(cv=10)
        yield "abess", lambda: model.fit(X, y), _linear


def adelie(work: str, X: Any, y: Any) -> Iterator[Peer]:
    mix = {"lasso": 1.0, "elastic_net": 0.5}.get(work)
    if mix:
        library, columns, (n, p) = import_module("adelie"), np.asfortranarray(X), X.shape
        keys = {"alpha": mix, "min_ratio": 1e-3 if n > p else 1e-2, "progress_bar": False}

        def tune() -> Any:
            glm = library.glm.gaussian(y)
            return library.cv_grpnet(columns, glm, n_folds=10, seed=0, **keys).fit(
                columns, glm, alpha=mix, progress_bar=False
            )

        def describe(state: Any) -> dict[str, Any]:
            lam = float(state.lmdas[-1]) * n
            found = {"coef": state.betas[-1].toarray().ravel().tolist(), "intercept": float(state.intercepts[-1])}
            return found | {"lam": 2 * lam * mix, "l2": lam * (1 - mix)}

        yield "adelie", tune, describe


def main(work: str, folder: str, n: str, p: str, seconds: str, *libraries: str) -> None:
    warnings.simplefilter("ignore")
    X, y = np.fromfile(Path(folder) / "X").reshape(int(n), int(p)), np.fromfile(Path(folder) / "y")
    peers = {"sklearn": scikit_learn} | {one.__name__: one for one in (skglm, abess, adelie, pycasso, firthmodels)}
    for library in libraries:
        for name, fit, describe in peers[library](work, X, y):
            taken, model = timed(fit, float(seconds))
            print(json.dumps({"peer": name, "seconds": taken, **describe(model)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
