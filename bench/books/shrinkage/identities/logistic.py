"""3.5 Logistic regression. Labels are ±1, and Z is X with a column of ones in front."""

import warnings
from functools import partial

import numpy as np
import scipy
from numpy.random import Generator
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import LogisticRegression

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.class_data import CLS, SEPARABLE, GaussianClasses, cls, separable
from shrinklab.bench.books.shrinkage.routes.fitted import logistic_fit, weights
from shrinklab.bench.books.shrinkage.routes.formulas import (
    affine_fit,
    log_normal,
    logistic_gradient,
    logistic_hessian,
    logistic_loss,
    sigmoid,
)
from shrinklab.bench.books.shrinkage.routes.numerics import derivative, minimise, null_vector
from shrinklab.bench.books.shrinkage.routes.properties import (
    VANISHING_LAMS,
    boundary_points,
    keeps_growing,
    logistic_norms,
    tilt,
    unpenalised_logistic,
)
from shrinklab.bench.books.shrinkage.routes.regression_data import centre, with_ones
from shrinklab.bench.books.shrinkage.routes.solvers import irls_iterates, logistic_from, newton_iterates
from shrinklab.bench.claims.outcome import ITERATIVE
from shrinklab.bench.claims.recorder import Gaps, Recorder, excess
from shrinklab.estimators.core.arrays import Array, Indices


def logistic_loss_forms(rng: Generator, log: Recorder) -> None:
    log.settings(CLS)
    for X, y in log.each(cls(rng)):
        Z, t, model = with_ones(X), (y + 1) // 2, logistic_fit(X, y)
        w = rng.normal(0, 0.5, (100, Z.shape[1]))
        loss, mu = logistic_loss(Z, y, w), scipy.special.expit(w @ Z.T)
        log_likelihood = np.sum(np.log(1 / (1 + np.exp(-y * (w @ Z.T)))), axis=1)
        entropy = -np.sum(t * np.log(mu) + (1 - t) * np.log(1 - mu), axis=1)
        log.rule.same("Logistic loss against the negative log-likelihood, at 100 random w", loss, -log_likelihood)
        log.rule.same("Logistic loss against cross-entropy, at 100 random w", loss, entropy)
        reported = -model.predict_log_proba(X)[np.arange(len(t)), t].sum()
        log.rule.same(
            "Logistic loss at the fit against its own probabilities", logistic_loss(Z, y, weights(model)), reported
        )
        log.control.same("The ±1 formula given labels 0 and 1, against cross-entropy", logistic_loss(Z, t, w), entropy)


def logistic_convex_irls(rng: Generator, log: Recorder) -> None:
    log.settings(CLS, "Newton's method takes 12 steps from w = 0.")
    for X, y in log.each(cls(rng)):
        Z, mle = with_ones(X), weights(logistic_fit(X, y))
        for w in rng.normal(size=(3, Z.shape[1])):
            hessian = derivative(partial(logistic_gradient, Z, y), w)
            log.rule.same("The numerical Hessian against ZᵀWZ, at random w", hessian, logistic_hessian(Z, w), ITERATIVE)
            log.rule.gap("Shortfall of its eigenvalues below 0", excess(0, np.linalg.eigvalsh(hessian)))
        newton = newton_iterates(Z, y, 12)
        log.rule.same("Newton's iterates against those of IRLS", newton, irls_iterates(Z, y, 12))
        log.rule.same("Newton's last iterate against the fit", newton[-1], mle, ITERATIVE)
        log.rule.same("Gradient descent against the fit", logistic_from(Z, y, 0.0, newton[0]), mle, ITERATIVE)

        unweighted = irls_iterates(Z, y, 2, weighted=False)
        log.control.same("Newton's first iterates against IRLS with unit weights", newton[:3], unweighted)
        start, after = np.linalg.norm(logistic_gradient(Z, y, newton[:2]), axis=1)
        log.control.gap("The score after one Newton step, relative to the first", after / start, ITERATIVE)


def log_odds_linear(rng: Generator, log: Recorder) -> None:
    log.settings(CLS)
    for X, y in log.each(cls(rng)):
        model, base = logistic_fit(X, y), rng.normal(size=(100, X.shape[1]))
        rows = np.vstack([base, *(base + step for step in np.eye(X.shape[1]))])
        no, yes = model.predict_proba(rows).T
        scores = model.decision_function(rows)
        for gaps, name, values in (
            (log.rule, "odds", yes / no),
            (log.control, "probabilities", yes),
            (log.control, "odds under a probit link", scipy.special.ndtr(scores) / scipy.special.ndtr(-scores)),
        ):
            before, *after = values.reshape(-1, len(base))
            gaps.same(f"The ratio of {name} against exp(w_j), at 100 points", after / before, np.exp(model.coef_.T))


def boundary_hyperplane(rng: Generator, log: Recorder) -> None:
    log.settings(CLS, "Every feature is shifted by 3, so that the intercept is far from zero.")
    for X, y in log.each((X + 3, y) for X, y in cls(rng, count=25)):
        model = logistic_fit(X, y)
        points = boundary_points(model, X)
        log.rule.gap("Offsets between boundary points along the slopes", tilt(points, model.coef_[0]), ITERATIVE)
        distances = np.abs((X - points[0]) @ null_vector(centre(points)))
        logits = np.abs(np.diff(model.predict_log_proba(X))[:, 0])
        log.rule.same(
            "|Log-odds| against ‖slopes‖ × distance", logits, np.linalg.norm(model.coef_) * distances, ITERATIVE
        )
        wrong = np.linalg.norm(weights(model)) * distances
        log.control.same("|Log-odds| against ‖w‖ × distance, intercept included", logits, wrong, ITERATIVE)
        curved = boundary_points(estimators.QDA().fit(X, y), X)
        log.control.gap("Offsets between QDA's boundary points along their best normal", tilt(curved), ITERATIVE)


def _is_affine(gaps: Gaps, classes: str, points: Array, log_joint: Array) -> None:
    """`log_joint` is ln π_k + ln f_k(x) for two classes, up to a constant for each point."""
    logit = log_joint[:, 1] - log_joint[:, 0]
    gaps.same(f"{classes}: the posterior's logit against the nearest affine function", logit, affine_fit(points, logit))


def generative_logistic_form(rng: Generator, log: Recorder) -> None:
    log.settings(
        "p = 5, priors 0.3 and 0.7, and 200 points.",
        "Normal classes have random centres and correlation 0.5^|i−j|.",
        "Binary features have random rates from 0.1 to 0.9.",
    )
    priors, p = [0.3, 0.7], 5
    for means in log.each(rng.normal(size=(50, 2, p))):
        shared, unequal = GaussianClasses.of(priors, means, [1, 1]), GaussianClasses.of(priors, means, [1, 2])
        points, bits = shared.sample(rng, 200)[0], rng.integers(0, 2, (200, p)).astype(float)
        posterior = shared.log_posterior(points)
        _is_affine(log.rule, "Gaussian classes, one covariance", points, posterior)
        lda = estimators.LDA().fit(*shared.sample(rng, 100, exact=True))
        logistic = sigmoid(with_ones(points) @ weights(lda))
        log.rule.same(
            "That posterior against σ(wᵀx), with w from LDA on exact moments", np.exp(posterior[:, 1]), logistic
        )

        rates = rng.uniform(0.1, 0.9, (2, p))
        joint = priors * np.where(bits[:, None], rates, 1 - rates).prod(axis=2)
        _is_affine(log.rule, "Independent binary features", bits, np.log(joint))

        _is_affine(log.control, "Unequal covariances", points, unequal.log_posterior(points))
        heavy = [scipy.stats.multivariate_t.logpdf(points, mean, shared.covariances[0], df=3) for mean in means]
        _is_affine(log.control, "t classes", points, np.log(priors) + np.column_stack(heavy))


def _default_software_warns(X: Array, y: Indices) -> bool:
    with warnings.catch_warnings(record=True, action="always") as caught:
        LogisticRegression(alpha=0).fit(X, y)
    return any(issubclass(warning.category, ConvergenceWarning | RuntimeWarning) for warning in caught or ())


def separation_diverges(rng: Generator, log: Recorder) -> None:
    log.settings(SEPARABLE, "λ falls from 1 to 1e-8, and Newton's method takes 25 steps from w = 0.")
    for X, y, w in log.each(separable(rng)):
        losses = logistic_loss(with_ones(X), y, np.outer(2.0 ** np.arange(7), w))
        log.rule.true("The likelihood rises at each doubling of w, short of 1", np.all(np.diff([*losses, 0]) < 0))
        log.rule.gap("The loss at 64w, relative to that at w", losses[-1] / losses[0])
        log.rule.gap(
            "The furthest that any row's probability is from 1, at 64w", sigmoid(-y * (with_ones(X) @ w) * 64).max()
        )

        spoiled = np.vstack([X, X[y == 1].mean(axis=0)]), np.append(y, -1)
        for gaps, case, data in ((log.rule, "Separable", (X, y)), (log.control, "With one contrary point", spoiled)):
            norms = logistic_norms(*data)
            gaps.true(f"{case}: the norm keeps growing as λ falls from 1 to 1e-8", keeps_growing(norms))
            gaps.true(f"{case}: the fit reports that there is no MLE", unpenalised_logistic(*data).status_ == "no_mle")
            newton = newton_iterates(with_ones(data[0]), data[1], 25)
            growing = np.linalg.norm(newton[-1]) > 1.01 * np.linalg.norm(newton[-2])
            gaps.true(f"{case}: Newton's iterates still grow by 1% a step after 25", growing)
            extreme = sigmoid(-np.abs(with_ones(data[0]) @ newton[-1])).min() < 10 * np.finfo(float).eps
            gaps.true(f"{case}: some fitted probability is then numerically 0 or 1, on which R warns", extreme)
            for lam, norm in list(zip(VANISHING_LAMS, norms, strict=True))[::2]:
                log.facts.add(f"{case}: norm of the slopes at λ = {lam:g}", norm)
        is_silent = not _default_software_warns(X, y)
        log.limit.add("Share of separable samples on which unpenalised scikit-learn gives no warning", is_silent)


def _minus_log_posterior(Z: Array, y: Indices, tau: float, w: Array) -> Array:
    return logistic_loss(Z, y, w) - log_normal(w, tau)


def logistic_l2_map(rng: Generator, log: Recorder) -> None:
    log.settings(SEPARABLE, "τ = 2, so λ = 1/8. The intercept is penalised too.")
    tau = 2.0
    for X, y, _ in log.each(separable(rng, count=25)):
        Z, lam = with_ones(X), 1 / (2 * tau**2)
        mode = minimise(partial(_minus_log_posterior, Z, y, tau), Z.shape[1])
        ends = logistic_from(Z, y, lam, rng.normal(0, tau, (20, Z.shape[1])))
        log.rule.same("The numerical posterior mode against descent from 20 random starts", mode, ends, ITERATIVE)
        for gaps, name, penalty in (
            (log.rule, "λ = 1/(2τ²)", lam),
            (log.control, "λ = 1/τ²", 1 / tau**2),
            (log.control, "next to no penalty, λ = 1e-8", 1e-8),
        ):
            w = logistic_fit(Z, y, penalty, fit_intercept=False).coef_[0]
            gaps.same(f"The numerical posterior mode against the fit at {name}", mode, w, ITERATIVE)
