"""Times the Python peers for one problem. It is a script, so that any interpreter can run it.

    python peers.py WORK FOLDER N P GIVEN IS_FRAME SECONDS LIBRARY

GIVEN is a penalty, a size or "tuned". It prints a line of JSON for each peer at its default tolerance; and for one that
iterates to a single solution, another at the loosest tolerance that gives that solution.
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
from typing import Any, NamedTuple

import numpy as np

SAME = 1e-6
"""Coefficients that differ by this share of the largest are equally accurate."""
_TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10)


class Problem(NamedTuple):
    work: str
    X: Any
    y: Any
    given: Any = None
    """The penalty, in shrinklab's form, or the size; or None to tune it."""
    is_frame: bool = False


class Peer(NamedTuple):
    name: str
    fit: Callable[[], Any]
    describe: Callable[[Any], dict[str, Any]]
    """Puts what `fit` returns in shrinklab's terms."""
    set_tolerance: Callable[[float], object] | None = None


def timed(work: Callable[[], Any], seconds: float) -> tuple[float, Any]:
    """The median time of at least three warm calls; or of two calls, the second, if they are slow."""
    result = work()
    times: list[float] = []
    while sum(times) < seconds or (len(times) < 3 and sum(times) < 3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def as_typed(X: Any, y: Any, is_frame: bool) -> tuple[Any, Any]:
    """What is passed to `fit`."""
    if not is_frame:
        return X, y
    pandas = import_module("pandas")
    return pandas.DataFrame(X).add_prefix("x"), pandas.Series(y)


def pilot_weights(X: Any, y: Any) -> Any:
    (n, p), centred = X.shape, y - y.mean()
    pilot = (
        np.linalg.solve(X.T @ X, X.T @ centred)
        if n >= 2 * p
        else X.T @ np.linalg.solve(X @ X.T + n * np.eye(n), centred)
    )
    return 1 / np.abs(pilot)


def tighten(peer: Peer) -> bool:
    """Set the loosest tolerance at which it gives what its tightest gives. False if it has none to set."""
    if peer.set_tolerance is None:
        return False
    peer.set_tolerance(_TOLERANCES[-1])
    final = np.array(peer.describe(peer.fit())["coef"])
    for tolerance in _TOLERANCES:
        peer.set_tolerance(tolerance)
        if np.abs(peer.describe(peer.fit())["coef"] - final).max() <= SAME * np.abs(final).max():
            break
    return True


def _linear(model: Any, **more: Any) -> dict[str, Any]:
    return {"coef": np.ravel(model.coef_).tolist(), "intercept": np.ravel(model.intercept_).tolist(), **more}


def _nothing(model: Any) -> dict[str, Any]:
    """For a peer whose answer cannot be set beside ours."""
    return {}


def _estimator(problem: Problem, model: Any, describe: Callable[[Any], dict[str, Any]], name: str = "") -> Peer:
    """A scikit-learn estimator. One that makes a single fit can be tightened."""
    fit = partial(model.fit, *as_typed(problem.X, problem.y, problem.is_frame))
    iterates = type(model).__name__ in ("Lasso", "ElasticNet", "LogisticRegression")
    set_tolerance = (lambda tolerance: model.set_params(tol=tolerance)) if iterates else None
    return Peer(f"sklearn {name or type(model).__name__}", fit, describe, set_tolerance)


def _reweighted(problem: Problem, model: Any, lam: Callable[[Any], float]) -> Peer:
    """The adaptive lasso, as a lasso on rescaled columns."""
    X, y = problem.X, problem.y

    def describe(model: Any) -> dict[str, Any]:
        weights = pilot_weights(X, y)
        return _linear(model, lam=lam(model)) | {
            "coef": np.ravel(model.coef_ / weights).tolist(),
            "weights": weights.tolist(),
        }

    return _estimator(problem, model, describe)._replace(fit=lambda: model.fit(X / pilot_weights(X, y), y))


def _at_one_penalty(problem: Problem) -> Iterator[Peer]:
    lm, peer = import_module("sklearn.linear_model"), partial(_estimator, problem)
    work, X, y, lam, _ = problem
    (n, p), at_lam = X.shape, partial(_linear, lam=lam)
    lassos = lm.Lasso(lam / (2 * n), max_iter=100_000), lm.LassoLars(lam / (2 * n), max_iter=100_000, fit_path=False)

    def refitted(model: Any) -> Any:
        support = np.flatnonzero(model.fit(X, y).coef_)
        return lm.LinearRegression().fit(X[:, support], y)

    if work == "lasso":
        yield from (peer(model, at_lam) for model in lassos)
    elif work == "adaptive_lasso":
        yield from (_reweighted(problem, model, lambda model: lam) for model in lassos)
    elif work == "relaxed_lasso":
        yield from (Peer(f"sklearn {type(one).__name__}, refitted", partial(refitted, one), _nothing) for one in lassos)
    elif work == "lars":
        path = partial(lm.lars_path, Gram="auto", alpha_min=lam / (2 * n), max_iter=p, return_path=False)
        yield Peer("sklearn lars_path", lambda: path(X - X.mean(axis=0), y - y.mean()), _nothing)
    elif work == "elastic_net":
        l2 = lam / (2 * y.std())
        model = lm.ElasticNet((lam / 2 + l2) / n, l1_ratio=lam / (lam + 2 * l2), max_iter=100_000)
        yield peer(model, partial(at_lam, l2=l2))
    elif work == "ridge":
        yield peer(lm.Ridge(lam), at_lam)
    elif work == "logistic":
        for solver in ("lbfgs", "newton-cg", "newton-cholesky")[: 2 + (p * y.max() < min(n, 2000))]:
            yield peer(lm.LogisticRegression(alpha=2 * lam, solver=solver, max_iter=5000), at_lam, solver)
    elif work == "logistic_lasso":
        yield peer(lm.LogisticRegression(alpha=lam, l1_ratio=1, max_iter=1000), at_lam)


def _selection_rates(X: Any, y: Any) -> Any:
    """Stability selection as one would write it: the first q features to enter, in each of 100 halves of the rows."""
    (n, p), rng, counts = X.shape, np.random.default_rng(0), 0
    path = partial(import_module("sklearn.linear_model").lars_path, method="lasso", return_path=False)
    for _ in range(100):
        rows = rng.permutation(n)[: n // 2]
        half = X[rows] - X[rows].mean(axis=0)
        counts += path(half / half.std(axis=0), y[rows] - y[rows].mean(), max_iter=int((0.8 * p) ** 0.5))[2] != 0
    return counts / 100


def scikit_learn(problem: Problem) -> Iterator[Peer]:
    lm, da = import_module("sklearn.linear_model"), import_module("sklearn.discriminant_analysis")
    work, X, y, given, _ = problem
    (n, p), peer = X.shape, partial(_estimator, problem)
    path = {"cv": 10, "eps": 1e-3 if n > p else 1e-2}  # never a longer path than ours

    def chosen(model: Any) -> float:
        return 2 * n * model.alpha_

    def labels(model: Any) -> dict[str, Any]:
        """It divides a covariance by n and not by n − 1, which moves too many rows if there are many small classes."""
        return {"labels": model.predict(X).tolist()} if y.max() == 1 else {}

    if given is not None:
        yield from _at_one_penalty(problem)
    elif work == "lasso":
        yield from (
            peer(one, lambda m: _linear(m, lam=chosen(m))) for one in (lm.LassoCV(**path), lm.LassoLarsCV(cv=10))
        )
    elif work == "adaptive_lasso":
        yield from (_reweighted(problem, model, chosen) for model in (lm.LassoCV(**path), lm.LassoLarsCV(cv=10)))
    elif work == "lars":
        yield peer(lm.LarsCV(cv=10), _nothing)  # the objective is compared with R's lars instead
    elif work == "elastic_net":
        yield peer(lm.ElasticNetCV(**path), lambda model: _linear(model, lam=n * model.alpha_, l2=n * model.alpha_ / 2))
    elif work == "stability":
        yield Peer("a loop over sklearn lars_path", partial(_selection_rates, X, y), _nothing)
    elif work == "ols":
        yield peer(lm.LinearRegression(), _linear)
    elif work == "ridge_loo":
        yield peer(lm.RidgeCV(np.geomspace(1e-2, 1e5, 100)), lambda model: _linear(model, lam=model.alpha_))
    elif work == "logistic_mle":
        for solver in ("lbfgs", "newton-cg", "newton-cholesky"):
            yield peer(lm.LogisticRegression(alpha=0, solver=solver, max_iter=5000), _linear, solver)
    elif work == "logistic":
        for solver in ("lbfgs", "newton-cholesky")[: 1 + (n > p * y.max() ** 2)]:
            alphas = 2 * np.geomspace(12.5 * n * p, 1e-3, 40)  # our grid
            model = lm.LogisticRegressionCV(alphas=alphas, cv=10, solver=solver, scoring="neg_log_loss")
            yield peer(
                model, lambda m: _linear(m, lam=float(np.ravel(m.alpha_)[0]) / 2), f"LogisticRegressionCV {solver}"
            )
    elif work == "lda":
        yield from (peer(da.LinearDiscriminantAnalysis(solver=s), labels, f"LDA {s}") for s in ("svd", "lsqr"))
    elif work == "lda_tuned":
        search = import_module("sklearn.model_selection").GridSearchCV
        grid = {"shrinkage": np.linspace(0.01, 1, 25 if n > p else 2)}  # a wide fit takes it most of a second
        model = search(da.LinearDiscriminantAnalysis(solver="lsqr"), grid, cv=10, scoring="neg_log_loss")
        yield peer(model, _nothing, "LDA in GridSearchCV")
    elif work == "qda":
        yield peer(da.QuadraticDiscriminantAnalysis(), labels, "QDA")


def skglm(problem: Problem) -> Iterator[Peer]:
    work, X, y, given, _ = problem
    (n, p), is_lasso = X.shape, work == "lasso"
    if given is None and (is_lasso or y.max() == 1):
        datafits, solvers = import_module("skglm.datafits"), import_module("skglm.solvers")
        datafit, solver = (
            (datafits.Quadratic(), solvers.AndersonCD()) if is_lasso else (datafits.Logistic(), solvers.ProxNewton())
        )
        keys = {"cv": 10, "n_alphas": 100, "eps": 1e-3 if n > p and is_lasso else 1e-2}
        penalty = import_module("skglm.penalties").L1(1.0)
        model = import_module("skglm.cv").GeneralizedLinearEstimatorCV(datafit, penalty, solver, **keys)
        response, scale = (y, 2 * n) if is_lasso else (2 * y - 1, n)
        yield Peer("skglm", lambda: model.fit(X, response), lambda model: _linear(model, lam=scale * model.alpha_))


def pycasso(problem: Problem) -> Iterator[Peer]:
    """Its paths end sooner than ours, and each where it likes, which its own cross-validation refuses. So we loop.

    It gives the `grid` that it covered, for us to be timed on as well.
    """
    work, X, y, given, _ = problem
    is_logistic, fold_of = work == "logistic_lasso", np.arange(len(y)) % 10
    keys = {"family": "binomial"} if is_logistic else {"penalty": work, "gamma": 3.0 if work == "mcp" else 3.7}
    unit = len(y) * (1 if is_logistic else 2)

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
        totals = [sum(point) for point in zip(*losses, strict=False)]
        best, fits, grid = int(np.argmin(totals)), whole.coef(), [unit * float(lam) for lam in whole.lambdas]
        found = {"coef": fits["beta"][best].tolist(), "intercept": float(fits["intercept"][best])}
        return found | {"lam": grid[best], "grid": grid[: max(map(len, losses))]}

    def once() -> Any:
        """By way of larger penalties, as ours is. A path that ends before it gets there is no answer."""
        top = np.abs((y - y.mean()) @ X).max() / len(y)
        route = np.geomspace(
            top, given / unit, 2 + int(np.log(given / unit / top) / np.log(0.5 if is_logistic else 0.9))
        )
        if len(path(slice(None), lambdas=route).coef()["beta"]) < len(route):
            raise SystemExit

    if not (is_logistic and y.max() > 1):
        yield Peer("pycasso", tune, dict) if given is None else Peer("pycasso", once, _nothing)


def firthmodels(problem: Problem) -> Iterator[Peer]:
    for backend in ("numba", "numpy") if find_spec("numba") else ("numpy",):
        model = import_module("firthmodels").FirthLogisticRegression(backend=backend)
        yield Peer(f"firthmodels {backend}", partial(model.fit, problem.X, problem.y), _linear)


def abess(problem: Problem) -> Iterator[Peer]:
    keys = {"cv": 10} if problem.given is None else {"support_size": [int(problem.given)]}
    yield Peer("abess", partial(import_module("abess").LinearRegression(**keys).fit, problem.X, problem.y), _linear)


def adelie(problem: Problem) -> Iterator[Peer]:
    work, X, y, given, _ = problem
    library, columns, (n, p), mix = import_module("adelie"), np.asfortranarray(X), X.shape, 1 / (1 + (work != "lasso"))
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

    if given is None:
        yield Peer("adelie", tune, describe)
    elif work == "lasso":
        at = {"lmda_path": np.array([given / (2 * n)]), "progress_bar": False, "tol": 1e-7}
        yield Peer(
            "adelie",
            lambda: library.grpnet(columns, library.glm.gaussian(y), **at),
            describe,
            lambda tolerance: at.update(tol=tolerance**2),  # its tolerance is on a square
        )


def main(work: str, folder: str, n: str, p: str, given: str, is_frame: str, seconds: str, library: str) -> None:
    warnings.simplefilter("ignore")
    X, y = np.fromfile(Path(folder) / "X").reshape(int(n), int(p)), np.fromfile(Path(folder) / "y")
    problem = Problem(work, X, y, None if given == "tuned" else float(given), is_frame == "1")
    libraries = {"sklearn": scikit_learn} | {one.__name__: one for one in (skglm, abess, adelie, pycasso, firthmodels)}

    def answer(peer: Peer) -> None:
        taken, model = timed(peer.fit, float(seconds))
        print(json.dumps({"peer": peer.name, "seconds": taken, **peer.describe(model)}), flush=True)

    peers = list(libraries[library](problem))
    for peer in peers:
        answer(peer)
    for peer in filter(tighten, peers):
        answer(peer)


if __name__ == "__main__":
    main(*sys.argv[1:])
