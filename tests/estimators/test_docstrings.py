"""The docstrings of what users import, or are handed, are complete and their examples run."""

import doctest
import inspect
import re

import pytest

from shrinklab import estimators as sl
from shrinklab.estimators.base import FittedPath
from shrinklab.estimators.core.tuning import Choice
from shrinklab.simulations import Data

PUBLIC = [*(getattr(sl, name) for name in sl.__all__), FittedPath, Choice, Data]
ESTIMATORS = [item for item in PUBLIC if hasattr(item, "get_params")]
CALLED = [item for item in PUBLIC if item not in (sl.FitError, sl.SeparationWarning)]


def each(items):
    return pytest.mark.parametrize("item", items, ids=lambda item: item.__name__)


def documented(item, *titles):
    """The names in some sections of a numpydoc docstring, sorted."""
    sections = re.findall(rf"^(?:{'|'.join(titles)})\n-+\n((?:.+\n?)+)", inspect.getdoc(item), re.MULTILINE)
    entries = re.findall(r"^(\w[\w, ]*) :", "\n".join(sections), re.MULTILINE)
    return sorted(name for entry in entries for name in entry.split(", "))


@each(PUBLIC)
def test_it_has_an_example_and_all_its_examples_run(item):
    assert "Examples\n--------\n>>> " in inspect.cleandoc(item.__doc__)
    results = [doctest.DocTestRunner().run(test) for test in doctest.DocTestFinder().find(item, globs={})]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@each(CALLED)
def test_exactly_its_parameters_are_documented(item):
    title = "Attributes" if item is FittedPath else "Parameters"
    assert documented(item, title) == sorted(inspect.signature(item).parameters)


@each(ESTIMATORS)
def test_exactly_the_fitted_attributes_are_documented(item):
    model = item().fit([[i, i * i % 7] for i in range(20)], [i % 2 for i in range(20)])
    lazy = [name for name, value in vars(item).items() if isinstance(value, property)]
    assert documented(item, "Attributes") == sorted(name for name in (*vars(model), *lazy) if name.endswith("_"))


@each(ESTIMATORS)
def test_its_methods_document_their_parameters(item):
    for name in ("fit", "fit_stream", "predict", "predict_proba", "predict_log_proba", "decision_function"):
        if method := getattr(item(), name, None):
            assert documented(method, "Parameters") == sorted(inspect.signature(method).parameters)


def test_a_users_subclass_keeps_its_own_docstring():
    class Mine(sl.Lasso):
        """My lasso."""

    assert Mine.__doc__ == "My lasso."
