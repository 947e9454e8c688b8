"""What a function of X and y may answer."""

import numpy as np
import pytest
from support import simulate, write

from shrinklab.estimators.core.fit_function import as_model


@pytest.mark.parametrize(
    "answer", [[5, 1, 2], (5, [1, 2]), {"coef": [[1, 2]], "intercept": [5]}, np.array([[5], [1], [2]])], ids=str
)
def test_every_form_of_a_line(answer):
    line = as_model(answer, 2, 0)
    assert line.coef_.tolist() == [[1, 2]] and line.intercept_.tolist() == [5]


@pytest.mark.parametrize(
    "answer, message",
    [
        (None, "gave no coefficients"),
        ([1, 2, 3, 4], "2 or 3 numbers"),
        ([1, np.nan], "NaN"),
        ({"coefs": [1, 2]}, "'coefs'"),
        ({"coef": [1, 2, 3], "intercept": 1}, "Leave one out"),
        ({"coef": [1, 2], "low": [0, 0]}, "both"),
        ({"coef": [1, 2], "predict": len}, "might disagree"),
        ("text", "is a str"),
    ],
)
def test_a_wrong_answer_is_named(answer, message):
    with pytest.raises(ValueError, match=message):
        as_model(answer, 2, 0)


@pytest.mark.parametrize("classes", [2, 3])
def test_classifiers_are_scored_as_the_built_in_one(tmp_path, monkeypatch, classes):
    monkeypatch.chdir(tmp_path)
    module = """
from shrinklab.estimators import Firth
def line(X, y):
    model = Firth().fit(X, y)
    return {"coef": model.coef_, "intercept": model.intercept_}
def probabilities(X, y):
    return Firth().fit(X, y).predict_proba
"""
    files = {f"conf/estimator/{name}.yaml": f"_target_: fitting.{name}" for name in ("line", "probabilities")}
    write(tmp_path, files | {"fitting.py": module})
    words = "design=gaussian_classes", f"design.classes={classes}", "estimator=firth,line,probabilities", "reps=4"
    firth, line, probabilities = (cell for _, cell in simulate(*words))
    np.testing.assert_allclose(line["coef_mse"], firth["coef_mse"])
    for cell in (line, probabilities):
        np.testing.assert_allclose(cell["risk"], firth["risk"], rtol=1e-5)
