"""Turning a part's target and values into the object that does the work."""

import inspect
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

lazy from hydra.utils import instantiate
lazy from sklearn.base import BaseEstimator
lazy from sklearn.utils import get_tags

from shrinklab.estimators.core.fit_function import FitFunction, is_fit_function
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.options import parameters_of
from shrinklab.simulations.design import Design
from shrinklab.simulations.designs.function.design import FunctionDesign

from .plan import Keys
from .plugins import Packages, Sources, locate
from .r_scripts import build_r_method, is_r
lazy from .questions import Search


@dataclass
class Resources:
    """What running a plan takes beyond the plan itself. It is never stored. Parts are known by their digests."""

    designs: dict[str, Design] = field(default_factory=dict)
    values: dict[str, Keys] = field(default_factory=dict)
    sources: Sources = field(default_factory=dict)
    packages: Packages = field(default_factory=dict)
    secrets: set[str] = field(default_factory=set)
    timeout: float | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    documents: dict[str, Callable[[], object]] = field(default_factory=dict)
    """What computes each of a book's documents, by its key."""
    searches: dict[str, Search] = field(default_factory=dict)
    """For where each of a book's claims flips, by the claim's id."""


def build_design(target: str, values: Keys) -> Design:
    code = locate(target)
    if inspect.isclass(code) and issubclass(code, Design):
        return code(**values)
    return FunctionDesign(target, code, values)


def build_estimator(target: str, values: Keys) -> Any:
    """A path method, a function of X and y, or a scikit-learn estimator."""
    if is_r(target):
        return build_r_method(values)
    code = locate(target)
    if hasattr(code, "traits"):
        return Method.of(code, **values)
    if is_fit_function(code):
        return FitFunction(code, {key: _instantiated(value) for key, value in values.items()})
    parameters = parameters_of(code)
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    given = {key: _instantiated(value) for key, value in values.items()}
    positional = given.pop("_args_", ())
    later = {key: given.pop(key) for key in list(given) if "__" in key or not (takes_any or key in parameters)}
    model = code(*positional, **given)
    if isinstance(model, FitFunction):
        return model
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError(f"{target} gives neither an object with fit and predict nor a function marked with @method.")
    if later:
        model.set_params(**later)
    for inner in (model, *(model.get_params().values() if hasattr(model, "get_params") else ())):
        if hasattr(inner, "_parameter_constraints") and not inspect.isclass(inner):
            inner._validate_params()
    return model


def nested_defaults(value: object) -> Keys:
    """The default arguments of what a mapping's own `_target_` names, if it has one that shows them."""
    if not (isinstance(value, dict) and "_target_" in value):
        return {}
    code = locate(str(value["_target_"]))
    try:
        return {name: parameter.default for name, parameter in parameters_of(code).items()}
    except ValueError:  # a type written in C, such as dict
        return {}


def _instantiated(value: object) -> Any:
    """Hydra builds whatever has a `_target_` of its own, such as a pipeline's steps."""
    if isinstance(value, list):
        return [_instantiated(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    return instantiate(_numbered(value), _convert_="all")


def _numbered(value: object) -> object:
    """A plan keeps every key as text; one of digits, as in `class_weight: {0: 1, 1: 3}`, was a number."""
    if isinstance(value, dict):
        return {int(key) if key.isdecimal() else key: _numbered(inner) for key, inner in value.items()}
    return [_numbered(inner) for inner in value] if isinstance(value, list) else value


def task_of(built: object) -> str:
    """`any` for a model that does not say: it is then given whatever the design draws."""
    if isinstance(built, Method | FitFunction):
        return built.task
    declared = get_tags(built).estimator_type if isinstance(built, BaseEstimator) else None
    kind = declared or getattr(built, "_estimator_type", None)
    if kind == "classifier" or hasattr(built, "predict_proba"):
        return "classes"
    return "regression" if kind == "regressor" else "any"
