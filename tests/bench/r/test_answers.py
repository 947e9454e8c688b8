"""What an R method is given, and the forms in which it may answer."""

import numpy as np
import pytest
from estimators.support import classes, close, regression
from support import needs_r, simulate

from shrinklab import estimators as sl
from shrinklab.bench.planning.building import build_estimator
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.specs import PartSpec
from shrinklab.bench.r.process import RWarning

X, Y = regression(n=60, p=4)


def method(**keys):
    spec = PartSpec(Library(), "estimator", "mine")
    part, values = spec.part(spec.defaults | keys, {})
    return build_estimator(part.target, values)


def fitted(built, X=X, y=Y, count=0):
    return built.fitted(X, y, count, np.random.default_rng(0))


def numbers(line):
    return np.column_stack([line.intercept_, line.coef_])


def least_squares(columns):
    coef = np.zeros(5)
    coef[[0, *columns]] = np.linalg.lstsq(np.column_stack([np.ones(60), X])[:, [0, *columns]], Y)[0]
    return coef[None]


def test_glmnets_lasso_is_ours_at_a_fixed_penalty(study):
    needs_r("glmnet")
    study("fit <- function(X, y, lam) coef(glmnet::glmnet(X, y, lambda = lam / (2 * nrow(X)), thresh = 1e-22))")
    words = "estimator=mine,lasso estimator.lam=60 criterion=fixed criterion.lam=60 design=independent reps=5"
    (_, theirs), (_, ours) = simulate(*words.split())
    close(theirs["risk"], ours["risk"], 1e-7)
    assert list(theirs["size"]) == list(ours["size"]) and len(set(ours["size"])) > 1


@pytest.mark.parametrize("count, family", [(2, "binomial"), (3, "multinomial")])
def test_glmnets_classes(study, count, family):
    needs_r("glmnet")
    study("fit <- function(X, y, ...) coef(glmnet::glmnet(X, y, ..., thresh = 1e-22))", "family: x\nlambda: 1")
    X, y = classes(n=120, p=8, count=count)
    path = sl.LogisticLasso(n_lams=20).fit(X, y).path_
    line = fitted(method(family=family, **{"lambda": path.values[6] / 120}), X, y, count)
    close(line.coef_.ravel(), path.coef[6].ravel(), 1e-6)


@pytest.mark.parametrize(
    "answer, columns",
    [
        ("coef(lm(y ~ X))", [1, 2, 3, 4]),
        ("unname(coef(lm(y ~ X)))", [1, 2, 3, 4]),
        ("{b <- qr.solve(cbind(1, X), y); list(intercept = b[1], coef = t(b[-1]))}", [1, 2, 3, 4]),
        ("coef(lm(y ~ X[, c(4, 1, 2)]))", [1, 2, 4]),
        ("coef(lm(y ~ x_3, data.frame(X)))", [3]),
        ("coef(lm(y ~ 1))", []),
    ],
)
def test_coefficients(study, answer, columns):
    study(f"fit <- function(X, y) {answer}")
    close(numbers(fitted(method())), least_squares(columns), 1e-10)


def test_an_aliased_column_counts_as_zero_with_a_warning(study):
    study("fit <- function(X, y) {X[, 3] <- X[, 1]; coef(lm(y ~ X))}")
    with pytest.warns(RWarning, match="aliased"):
        close(numbers(fitted(method())), least_squares([1, 2, 4]), 1e-10)


def test_standard_errors_and_intervals(study):
    study(
        "fit <- function(X, y) {m <- lm(y ~ X); ci <- confint(m)\n"
        "list(coef = coef(m), se = sqrt(diag(vcov(m))), low = ci[, 1], high = ci[, 2])}"
    )
    line = fitted(method())
    close(line.coef_interval_, line.coef_[..., None] + 2.004045 * line.coef_se_[..., None] * [-1, 1], 1e-5)


def test_a_predictor_outlives_later_fits(study):
    study("fit <- function(X, y) {model <<- lm(y ~ X); function(rows) cbind(1, rows) %*% coef(model)}")
    built = method()
    first, second = fitted(built), fitted(built, y=-Y)
    close(first.predict(X).ravel(), sl.OLS().fit(X, Y).predict(X), 1e-10)
    close(second.predict(X), -first.predict(X), 1e-10)


def test_r_keeps_only_the_predictors_in_use(study, capsys):
    study("fit <- function(X, y) {gc(); reg.finalizer(environment(), function(e) cat('freed')); function(rows) 0}")
    built = method()
    kept = fitted(built)
    for _ in range(4):
        fitted(built)
    assert capsys.readouterr().err.count("freed") == 3 and kept.predict(X) == 0


def test_probabilities_of_classes(study):
    study("fit <- function(X, y) function(rows) plogis(rows[, 'x_2'] + mean(y))")
    X, y = classes(n=120, p=3)
    close(fitted(method(), X, y, 2).predict_proba(X)[:, 1], 1 / (1 + np.exp(-X[:, 1] - y.mean())))


@pytest.mark.parametrize(
    "answer, message",
    [
        ("lm(y ~ X)", r"returned a lm\. Return coef"),
        ("NULL", "no coefficients"),
        ("1:3", "should have 4 or 5 numbers"),
        ("c(1, NA, 1, 1)", "NaN or infinite"),
        ("letters[1:4]", "of class character"),
        ("list(1, 1:4)", "should have names"),
        ("list(coef = 1:4, model = globalenv())", "has 'model'"),
        ("coef(lm(y ~ unname(X[, 1:3])))", "an intercept and 3 slopes for 4 features"),
    ],
)
def test_other_answers_are_refused(study, answer, message):
    study(f"fit <- function(X, y) {answer}")
    with pytest.raises(ValueError, match=message):
        fitted(method())


def test_keys_arrive_as_data(study):
    study(
        r"""fit <- function(X, y, max.iter = 1, text, flag, nothing = 1, ...) {
          stopifnot(identical(max.iter, 3), identical(text, 'stop("\u03bb")'), isFALSE(flag), is.null(nothing))
          stopifnot(identical(list(...), list(
            a.b = c(1, 2.5), grid = rbind(c(1, 2, 3), c(4, 5, 6)), control = list(k = c("u", "v"), m = list(1, "w"))
          )))
          1:4
        }""",
        """max.iter: 3\ntext: stop("λ")\nflag: false\nnothing: null\ntask: regression
a.b: [1, 2.5]\ngrid: [[1, 2, 3], [4, 5, 6]]\ncontrol: {k: [u, v], m: [1, w]}""",
    )
    assert fitted(method()).coef_.tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize(
    "code",
    [
        "fit <- function(a, b) 1:4\nother <- function(X, y) 4:1",
        "first <- function(X, y) 4:1\nlast = function(x, y) 1:4\nsoft <- function(x, t) 4:1",
        "\ufefffunction(X, y)\r\n  1:4\r\n",
    ],
)
def test_the_method_is_fit_or_the_last_function_of_x_and_y(study, code):
    study(code)
    assert fitted(method()).coef_.tolist() == [[1, 2, 3, 4]]


def test_unnamed_standard_errors_follow_named_coefficients(study):
    study("fit <- function(X, y) list(coef = c(x_3 = 3, x_1 = 1), se = c(0.3, 0.1))")
    np.testing.assert_array_equal(fitted(method()).coef_se_, [[0.1, np.nan, 0.3, np.nan]])
