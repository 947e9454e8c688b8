"""The newer methods against R's own fits, made here and now: grpreg with groups of one, glmnet and brglm2."""

import shutil
import subprocess

import numpy as np
import pytest
from estimators.support import classes, close, regression, standardised

from shrinklab import estimators as sl


@pytest.fixture
def in_r(tmp_path):
    def run(package, expression, X, y, lams=(0,)):
        """The matrix that an expression in X, y and lams gives."""
        check = ["Rscript", "-e", f"library({package})"]
        if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
            pytest.skip(f"R with {package} is not on the PATH")
        for name, values in {"X": X, "y": y, "lams": lams}.items():
            np.savetxt(tmp_path / name, values)
        (tmp_path / "fit.R").write_text(
            f'library({package}); X <- as.matrix(read.table("X")); y <- scan("y"); lams <- scan("lams")\n'
            f'write.table(as.matrix({expression}), "out", row.names = FALSE, col.names = FALSE)'
        )
        done = subprocess.run(["Rscript", "fit.R"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return np.loadtxt(tmp_path / "out").T

    return run


@pytest.mark.parametrize("model, penalty", [(sl.MCP(), "grMCP"), (sl.SCAD(), "grSCAD")], ids=["mcp", "scad"])
def test_grpreg_where_the_objective_is_convex(in_r, model, penalty):
    X, y = regression(n=200, p=12, rho=0.2, sigma=3)
    assert np.linalg.eigvalsh(np.corrcoef(X.T)).min() > 1 / 2.7
    path = model.fit(X, y).path_
    call = f'grpreg(X, y, 1:12, "{penalty}", lambda = lams, gamma = {model.gamma}, eps = 1e-12, max.iter = 1e7)$beta'
    close(np.column_stack([path.intercept, path.coef]), in_r("grpreg", call, X, y, path.values / 400), 1e-7)


@pytest.mark.parametrize("count, alpha", [(2, 1), (2, 0.4), (3, 1), (4, 0.4)])
def test_glmnet(in_r, count, alpha):
    X, y = classes(n=120, p=8, count=count)
    path = sl.LogisticLasso(l1_ratio=alpha, n_lams=20).fit(X, y).path_
    family = "binomial" if count == 2 else "multinomial"
    fit = f'glmnet(X, y, "{family}", alpha = {alpha}, lambda = lams, thresh = 1e-22, maxit = 1e7)$beta'
    theirs = in_r("glmnet", fit if count == 2 else f"do.call(rbind, {fit})", X, y, path.values / (120 * alpha))
    close(path.coef.reshape(20, -1), theirs, 1e-6)


@pytest.mark.parametrize("separated", [False, True])
def test_brglm2(in_r, separated):
    X, y = classes(n=40)
    y = (X[:, 0] > 0.3).astype(int) if separated else y
    fit = 'glm(y ~ X, binomial, method = brglmFit, type = "AS_mean", epsilon = 1e-12, maxit = 5000)'
    coef, se = in_r("brglm2", f"coef(summary({fit}))[, 1:2]", X, y)
    model = sl.Firth().fit(X, y)
    close(np.append(model.intercept_, model.coef_), coef, 1e-6)
    close(np.append(model.intercept_se_, model.coef_se_), se, 1e-6)


def test_brglm2_with_three_classes(in_r):
    X, y = classes(n=45, count=3)
    Z = standardised(X)
    theirs = in_r("brglm2", 'coef(brmultinom(factor(y) ~ X, type = "AS_mean", epsilon = 1e-12, maxit = 5000))', Z, y)
    model = sl.Firth().fit(Z, y)
    ours = np.column_stack([model.intercept_, model.coef_])
    close(ours[1:] - ours[0], theirs.T, 1e-6)
