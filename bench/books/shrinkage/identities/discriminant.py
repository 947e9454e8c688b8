"""3.6 Linear and quadratic discriminant analysis."""

from typing import Any

import numpy as np
import scipy
from numpy.random import Generator
lazy from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.class_data import SEPARABLE, GaussianClasses, cls, separable
from shrinklab.bench.books.shrinkage.routes.formulas import affine_fit, pooled_covariance
from shrinklab.bench.books.shrinkage.routes.numerics import dimension, quadratic_hessian
from shrinklab.bench.books.shrinkage.routes.properties import discriminant_norms, is_refused, keeps_growing
from shrinklab.bench.claims.outcome import DIRECT, ITERATIVE
from shrinklab.bench.claims.recorder import Recorder, distance
from shrinklab.estimators.core.arrays import Array

_K, _P = 3, 5
_CLASSES = (
    "Three normal classes; n = 200, p = 5, priors (0.2, 0.3, 0.5), centres 0, 2e₁ and 2e₂, and correlation 0.5^|i−j|."
)


def _three_classes(scales: list[float]) -> GaussianClasses:
    """Means 0, 2e₁ and 2e₂, unequal priors, and covariances that are these multiples of AR(0.5)."""
    return GaussianClasses.of([0.2, 0.3, 0.5], 2 * np.eye(_K, _P, k=-1), scales)


def _linear_discriminants(classes: GaussianClasses, covariance: Array, X: Array) -> Array:
    """δ_k = xᵀΣ⁻¹μ_k − ½μ_kᵀΣ⁻¹μ_k + ln π_k."""
    directions = np.linalg.solve(covariance, classes.means.T)
    return X @ directions - np.diag(classes.means @ directions) / 2 + np.log(classes.priors)


def _quadratic_discriminants(classes: GaussianClasses, X: Array) -> Array:
    """δ_k = −½·ln|Σ_k| − ½(x − μ_k)ᵀΣ_k⁻¹(x − μ_k) + ln π_k."""
    offsets = X[:, None] - classes.means
    distances = np.einsum("nki,kij,nkj->nk", offsets, np.linalg.inv(classes.covariances), offsets)
    return -np.linalg.slogdet(classes.covariances)[1] / 2 - distances / 2 + np.log(classes.priors)


def _softmax(discriminants: Array) -> Array:
    return scipy.special.softmax(discriminants, axis=1)


def lda_linear_discriminant(rng: Generator, log: Recorder) -> None:
    log.settings(_CLASSES)
    shared, unequal = _three_classes([1, 1, 1]), _three_classes([1, 2, 3])
    for X, y in log.each(shared.sample(rng, 200) for _ in range(50)):
        log_posterior, delta = shared.log_posterior(X), _linear_discriminants(shared, shared.covariances[0], X)
        posterior = np.exp(log_posterior)
        log.rule.same("The softmax of δ against Bayes' theorem", _softmax(delta), posterior)
        exact = estimators.LDA().fit(*shared.sample(rng, 100, exact=True))
        log.rule.same("LDA on a sample with exact moments against Bayes' theorem", exact.predict_proba(X), posterior)
        plug_in = _softmax(_linear_discriminants(GaussianClasses.estimated(X, y), pooled_covariance(X, y), X))
        log.rule.same("LDA against δ at the sample's estimates", estimators.LDA().fit(X, y).predict_proba(X), plug_in)

        log.control.same("δ without ln π against Bayes' theorem", _softmax(delta - np.log(shared.priors)), posterior)
        for gaps, case, logs in (
            (log.rule, "One covariance", log_posterior),
            (log.control, "Unequal covariances", unequal.log_posterior(X)),
        ):
            log_odds = np.diff(logs)
            gaps.same(f"{case}: Bayes log-odds against the nearest affine function", log_odds, affine_fit(X, log_odds))


def _log_odds_hessian(model: Any, k: int, other: int) -> Array:
    return quadratic_hessian(lambda X: np.diff(model.predict_log_proba(X)[:, [other, k]])[:, 0], _P)


def qda_quadratic(rng: Generator, log: Recorder) -> None:
    log.settings(_CLASSES, "Their covariances are 1, 2 and 3 times that matrix.")
    unequal, shared = _three_classes([1, 2, 3]), _three_classes([1, 1, 1])
    precisions, separate, pooled = np.linalg.inv(unequal.covariances), [], []
    for X, y in log.each(unequal.sample(rng, 200) for _ in range(60)):
        posterior, delta = np.exp(unequal.log_posterior(X)), _quadratic_discriminants(unequal, X)
        log.rule.same("The softmax of δ against Bayes' theorem", _softmax(delta), posterior)
        exact, flat = (estimators.QDA().fit(*classes.sample(rng, 100, exact=True)) for classes in (unequal, shared))
        log.rule.same("QDA on a sample with exact moments against Bayes' theorem", exact.predict_proba(X), posterior)
        for k, other in ((1, 0), (2, 1)):
            hessian = _log_odds_hessian(exact, k, other)
            log.rule.same(
                "The Hessian of its log-odds against Σ_l⁻¹ − Σ_k⁻¹", hessian, precisions[other] - precisions[k]
            )
        for gaps, case, model in ((log.rule, "Unequal", exact), (log.control, "Equal", flat)):
            curved = np.abs(_log_odds_hessian(model, 1, 0)).max() > DIRECT
            gaps.true(f"{case} covariances: the Hessian is not zero", curved)
        no_determinant = _softmax(delta + np.linalg.slogdet(unequal.covariances)[1] / 2)
        log.control.same("δ without the log-determinant against Bayes' theorem", no_determinant, posterior)

        estimate = GaussianClasses.estimated(X, y)
        plug_in = _softmax(_quadratic_discriminants(estimate, X))
        log.rule.same("QDA against δ at the sample's estimates", estimators.QDA().fit(X, y).predict_proba(X), plug_in)
        separate.append(estimate.covariances)
        pooled.append(pooled_covariance(X, y))

    for name, estimates, matrices in (("QDA", separate, _K), ("LDA", pooled, 1)):
        count = matrices * _P * (_P + 1) // 2
        log.rule.same(
            f"{name}: dimension that the covariance estimates span against {count}", dimension(estimates), count
        )
        log.facts.add(f"{name}: free covariance parameters, with K = 3 and p = 5", dimension(estimates))


def lda_finite_when_separable(rng: Generator, log: Recorder) -> None:
    log.settings(
        SEPARABLE,
        "The slopes are taken with ridge terms of 1e-4, 1e-7, 1e-10 and 0.",
        "Where it stops: 20 samples with p = 50, and 20 with p = 2, Δ = 1 and the label as a third feature.",
    )
    for X, y, _ in log.each(separable(rng)):
        covariance, means = pooled_covariance(X, y), GaussianClasses.estimated(X, y).means
        log.rule.true("The pooled covariance has full rank", dimension(covariance) == X.shape[1])
        limit = np.linalg.solve(covariance, means[1] - means[0])
        gaps = [distance(estimators.LDA(shrinkage=gamma).fit(X, y).coef_[0], limit) for gamma in (1e-4, 1e-7, 1e-10, 0)]
        log.rule.true("The slopes approach Σ̂⁻¹(μ̂₊ − μ̂₋) as the ridge term falls", gaps[0] > gaps[1] > gaps[2])
        log.rule.gap("The slopes with a ridge term of 1e-10 against Σ̂⁻¹(μ̂₊ − μ̂₋)", gaps[2], ITERATIVE)
        log.rule.gap("The slopes with no ridge term against Σ̂⁻¹(μ̂₊ − μ̂₋)", gaps[3])
        norms = discriminant_norms(estimators.LDA, X, y)
        log.rule.true("The log-odds level off as the ridge term falls", not keeps_growing(norms))
        log.facts.add("Norm of the slopes on separable data", np.linalg.norm(limit))

    labelled = [(np.column_stack([X, y]), y) for X, y in cls(rng, 40, 2, 1.0, 20)]
    for case, data_sets in (("p = 50 and n = 40", cls(rng, 40, 50, 8.0, 20)), ("the label as a feature", labelled)):
        for X, y in data_sets:
            norms, refused = discriminant_norms(estimators.LDA, X, y), is_refused(estimators.LDA, X, y)
            log.control.true(f"The log-odds level off as the ridge term falls, with {case}", not keeps_growing(norms))
            growth = norms[-1] / norms[0]
            log.limit.add(f"Growth of the log-odds as the ridge term falls 100-fold, with {case}", growth, above=10)
            log.limit.add(f"Share of samples where plain LDA has no solution, with {case}", refused)
    for X, y in labelled:
        default = LinearDiscriminantAnalysis().fit(X, y)
        log.facts.add(
            "Size of the weight that scikit-learn's LDA gives the label as a feature", abs(default.coef_[0, -1])
        )
        log.facts.add("Training accuracy of scikit-learn's LDA with the label as a feature", default.score(X, y))
