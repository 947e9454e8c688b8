"""A study file and the command line's overrides, as layers of keys and their values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.estimators.core.options import Option

from .interpolation import interpolates, resolved_key, texts, variables
from .library import PARTS, Library
from .limits import MAX_REPS
from .nesting import MISSING, is_missing, merged, nested
from .overrides import TEXT_KEYS, Axis, parse_overrides, parse_values
from .plan import Keys, Reference
from .reading import Plain, plain


def _key(default: object, kind: object, help: str, **bounds: Any) -> Option:
    return Option(default, Annotated[kind, Field(description=help, **bounds)])


_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]
RUN_KEYS = {
    "name": _key("sweep", _Name, "of the report's folder and the MLflow experiment"),
    "reps": _key(200, int, "replications", ge=1, le=MAX_REPS),
    "seed": _key(0, int, "with the design, it decides every draw", ge=0, lt=2**63),
    "curves": _key(True, bool, "keep bias², variance and risk along each path"),
    "timeout": _key(None, float | None, "seconds allowed for one fit", gt=0),
    "precision.measure": _key(None, str | None, "double reps until this measure's SE is small enough"),
    "precision.se": _key(None, float | None, "the SE to reach", gt=0),
    "precision.max_reps": _key(20_000, int, "where the doubling stops", ge=1, le=MAX_REPS),
    "solve.measure": _key(None, str | None, "for `solve`: the measure that is to reach a value, or be equal"),
    "solve.value": _key(None, float | None, "that value; without it, where two methods cross"),
    "solve.tolerance": _key(0.02, float, "half the width of the interval wanted, over the solution", ge=1e-6, le=1),
    "solve.max_reps": _key(20_000, int, "the most replications at one point", ge=10, le=MAX_REPS),
    "table.rows": _key([], list[str], "what the main table's rows are"),
    "table.columns": _key([], list[str], "what its columns are"),
    "table.measures": _key([], list[str], "the measures it shows"),
    "table.digits": _key(None, int | None, "its decimal places", ge=0, le=15),
    "title": _key("", str, "of the report"),
    "description": _key("", str, "the report's opening paragraph"),
}
_ROW_KEYS = ("reps", "seed")
_NESTED = (*PARTS, "precision", "solve", "table")
FILE_KEYS = ("together", "methods", "published")


@dataclass(frozen=True)
class Row:
    """Keys that go together."""

    axes: Mapping[str, Axis] = field(default_factory=dict)
    label: str = ""


@dataclass(frozen=True)
class Study:
    """Every case is crossed with every method. Of the layers, the later wins: base, case, method, overrides."""

    base: Sequence[Mapping[str, Axis]] = ()
    cases: Sequence[Row] = (Row(),)
    methods: Sequence[Row] = (Row(),)
    overrides: Mapping[str, Axis] = field(default_factory=dict)
    published: tuple[Reference, ...] = ()

    def layers(self, case: Row, method: Row) -> list[Mapping[str, Axis]]:
        return [*self.base, case.axes, method.axes, self.overrides]

    def every_layer(self) -> list[Mapping[str, Axis]]:
        return [*self.base, *(row.axes for row in (*self.cases, *self.methods)), self.overrides]

    def intervals(self) -> dict[str, tuple[float, float]]:
        """The keys that are given as intervals, and not replaced by a later layer."""
        axes = {key: axis for layer in self.every_layer() for key, axis in layer.items()}
        return {key: axis.interval for key, axis in axes.items() if axis.interval}

    def setting(self, key: str, known: Keys | None = None) -> Any:
        """The value of a key that holds for the whole run. It may refer to the `known` keys of the options."""
        varying = {name: Axis([]) for row in (*self.cases, *self.methods) for name in row.axes if name != key}
        return run_values(key, [*self.base, varying, self.overrides], single=True, known=known)[0]


def last(key: str, layers: Sequence[Mapping[str, Axis]]) -> Axis | None:
    axis = next((layer[key] for layer in reversed(layers) if key in layer), None)
    return None if axis is None or axis.deleted else axis


def run_values(key: str, layers: Sequence[Mapping[str, Axis]], single: bool, known: Keys | None = None) -> list[Any]:
    axis, option = last(key, layers), RUN_KEYS[key]
    if axis is None:
        return [option.default]
    values = list(axis.values)
    if option.default == [] and values:
        values = [values[0] if isinstance(values[0], list) else values]
    if not values or (single and len(values) > 1):
        raise InputError(f"{key} takes one value, and cannot be swept. Write a number without commas.")
    values = [plain(value) for value in values]
    if MISSING in texts(values):
        raise InputError(f"{key} is ???, so it needs a value. Write {key}=VALUE.")
    values = [_filled(key, value, layers, known or {}) if interpolates(value) else value for value in values]
    if key == "name" and str(values[0]).strip().startswith("-"):
        raise InputError("A name cannot begin with a dash, since commands would take it for a flag.")
    try:
        return [option.checked(key, value) for value in values]
    except ValueError as error:
        raise InputError(str(error)) from None


def _filled(key: str, value: object, layers: Sequence[Mapping[str, Axis]], known: Keys) -> object:
    """A run's key with its `${…}` filled in from the keys that have one value throughout."""
    if variables(value) and key not in ("name", "seed", "reps"):
        return value
    single = {name: option.default for name, option in RUN_KEYS.items()} | dict(known)
    for name in dict.fromkeys(name for layer in layers for name in layer):
        if (axis := last(name, layers)) and (len(axis.values) != 1 or axis.added):
            single = single if name in known else {other: one for other, one in single.items() if other != name}
        elif axis and not (name in known and (axis.listed or known[name] != axis.values[0])):
            single[name] = plain(axis.values[0])
    context: Keys = {}
    for name, one in single.items():
        if not variables(one):
            context = merged(context, nested([name, "name"] if name in PARTS else name.split("."), one))
    try:
        return resolved_key(key, value, context)
    except InputError as error:
        if key in ("title", "description") and not re.search(rf"\$\{{({'|'.join([*RUN_KEYS, *PARTS])})\b", str(value)):
            return value  # such as LaTeX's ${x}$
        raise InputError(f"{error} It can refer only to keys that have one value in the whole run.") from None


def read_study(arguments: Sequence[str], library: Library) -> Study:
    """The study that a command line describes."""
    return study_with(_flattened(parse_overrides(arguments)), library)


def study_with(overrides: dict[str, Axis], library: Library) -> Study:
    """The study that these name, if any, as the others change it."""
    if "study" not in overrides:
        return with_overrides(Study(), overrides)
    if overrides["study"].deleted:
        raise InputError("'~study': there is no study to delete. Leave the word out.")
    name = overrides.pop("study").values[0]
    if name.lower().endswith((".yaml", ".yml")) and Path(name).is_file():
        path, layers = Path(name), library.layers("study", _option_name(Path(name), library), Path(name))
    else:
        path, layers = library.path("study", name), library.layers("study", name)
    study = study_from(layers if any("name" in layer for layer in layers) else [{"name": path.stem}, *layers], path)
    # A label is no longer true of a row whose keys are overridden.
    changed = {key for key, axis in overrides.items() if not axis.added and key not in _ROW_KEYS}
    cases, methods = (
        [Row(row.axes) if changed & row.axes.keys() else row for row in rows] for rows in (study.cases, study.methods)
    )
    return with_overrides(replace(study, cases=cases, methods=methods), overrides)


def _flattened(overrides: Mapping[str, Axis]) -> dict[str, Axis]:
    """`design={n:55}` is `design.n=55`."""
    axes: dict[str, Axis] = {}
    for key, axis in overrides.items():
        inner = {key: axis}
        if key in _NESTED and any(isinstance(value, dict) for value in axis.values):
            if len(axis.values) > 1:
                raise InputError(f"{key}: mappings cannot be swept. Sweep each key, or use a study's `together`.")
            inner = {f"{key}.{name}": Axis([value]) for name, value in axis.values[0].items()}
        for name in inner.keys() & axes.keys():
            raise InputError(f"{name} is given twice.")
        axes |= inner
    return axes


def _option_name(path: Path, library: Library) -> str:
    """What Hydra is to call a study given by its path. One from elsewhere must not hide ours of the same name."""
    named = (name for name, files in library.files("study").items() if files[0].resolve() == path.resolve())
    return next(named, f"{path.stem} (file)")


def with_overrides(study: Study, overrides: Mapping[str, Axis]) -> Study:
    whole = [key for key in ("precision", "table") if key in overrides and overrides[key].deleted]
    inner = {key: overrides[head] for key in RUN_KEYS if (head := key.partition(".")[0]) in whole}
    overrides = inner | {key: axis for key, axis in overrides.items() if key not in whole}
    _check_keys(overrides, [*RUN_KEYS, "study"])
    study = replace(study, overrides=overrides)
    for key, axis in overrides.items():
        study = _adding(study, key, axis) if axis.added else study
    return study


def _adding(study: Study, key: str, axis: Axis) -> Study:
    """`+key=…`. A design or estimator gets rows of its own where rows name theirs; else it joins every row's list."""
    in_cases, in_methods = (any(key in row.axes for row in rows) for rows in (study.cases, study.methods))
    is_swept = key == "seed" or ("." in key and key.partition(".")[0] in PARTS)
    if is_swept and (in_cases or in_methods or last(key, study.base)):
        raise InputError(f"+{key}: the study sets {key} already. Write {key}=… with all the values that you want.")
    if key not in PARTS or key == "measure" or not (in_cases or in_methods):
        return study
    if key == "criterion" or (in_cases and in_methods):
        raise InputError(
            f"+{key}: the study's rows each name their own {key}, so there is no one list to add to. "
            f"Add a row to its file, or write {key}=… to set it for every row."
        )
    rows = list(study.cases if in_cases else study.methods)
    tied = ("estimator", "criterion") if key == "estimator" else (key,)
    for row in tuple(rows):
        others = {name: values for name, values in row.axes.items() if name.partition(".")[0] not in tied}
        if (new := Row(others | {key: replace(axis, added=False)})) not in rows:
            rows.append(new)
    study = replace(study, overrides={name: values for name, values in study.overrides.items() if name != key})
    return replace(study, cases=rows) if in_cases else replace(study, methods=rows)


def study_from(layers: Sequence[Keys], path: Path) -> Study:
    try:
        lists = reduce(merged, ({key: layer[key] for key in FILE_KEYS if key in layer} for layer in layers))
        base = [_axes({key: value for key, value in layer.items() if key not in FILE_KEYS}) for layer in layers]
        for number, axes in enumerate(base):
            for key in [key for key, axis in axes.items() if any(map(is_missing, axis.values)) and not axis.listed]:
                if last(key, base[:number]):
                    del axes[key]
            _check_keys(axes, [*RUN_KEYS, *FILE_KEYS])
        cases, methods = (_rows(key, lists.get(key)) for key in ("together", "methods"))
        return Study(base, cases, methods, {}, _published(lists.get("published") or []))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check_keys(axes: Mapping[str, Axis], others: Sequence[str]) -> None:
    for key in axes:
        if key not in others and key.partition(".")[0] not in PARTS:
            raise _unknown_key(key, others)


def _unknown_key(key: str, others: Sequence[str]) -> InputError:
    group, dot, rest = key.partition(".")
    if key in ("n", "p", "rho", "sigma", "snr", "beta", "s", "delta", "nu", "path", "target", "lam", "folds"):
        return InputError(
            f"Unknown key '{key}'. Did you mean '{'criterion' if key in ('lam', 'folds') else 'design'}.{key}'?"
        )
    if key == "book":
        return InputError("A book is a set of claims. Run one with `shrinklab reproduce book=NAME`.")
    if key.lstrip("-") in ("jobs", "n_jobs", "out", "conf"):
        return InputError(f"Unknown key '{key}'. Did you mean the flag --{key.removeprefix('n_')}?")
    return unknown("key", key, [*others, *(f"{part}{dot}{rest}" if group else part for part in PARTS)])


def axes_of(content: Keys) -> dict[str, Axis]:
    """A mapping's keys as overrides."""
    axes: dict[str, Axis] = {}
    for key, value in content.items():
        axes |= {name: replace(axis, added=key[:1] == "+") for name, axis in _axes({key.lstrip("+"): value}).items()}
    return axes


def _axes(content: Keys, prefix: str = "") -> dict[str, Axis]:
    axes: dict[str, Axis] = {}
    for word, value in content.items():
        key = prefix[:-1] if word == "name" and prefix[:-1] in PARTS else prefix + word
        is_nested = isinstance(value, dict) and key in _NESTED and not prefix
        for name, axis in (_axes(value, f"{key}.") if is_nested else {key: _axis(key, value)}).items():
            if axes.setdefault(name, axis) is not axis:
                raise InputError(f"{name} is given twice.")
    return axes


def _axis(key: str, value: object) -> Axis:
    if key in TEXT_KEYS:
        return Axis([value if isinstance(value, list | dict | None) else str(value)])
    if isinstance(value, list):
        if not value:
            raise InputError(f"{key} is an empty list. Give it values, or remove it.")
        return Axis(value, listed=True)
    if isinstance(value, Plain) and re.fullmatch(r"[-+]?\d+,\d+|\d{1,3}(,\d{3})+", value) and key != "seed":
        dotted, apart = value.replace(",", ".", 1), value.replace(",", ", ")
        raise InputError(
            f"`{key}: {value}` is ambiguous. Write one number without commas, as in {dotted}, or [{apart}] to sweep."
        )
    if isinstance(value, Plain) and re.search("[,(]", value) and "${" not in value:
        return parse_values(key, value)
    return Axis([value])


def _rows(key: str, content: object) -> list[Row]:
    """A list of mappings, or a mapping of lists that are read side by side."""
    if content is None:
        return [Row()]
    if isinstance(content, dict) and all(isinstance(values, list) for values in content.values()):
        if len(lengths := {len(values) for values in content.values()}) > 1:
            raise InputError(f"The lists under {key} should be equally long, but have {sorted(lengths)} entries.")
        content = [dict(zip(content, values, strict=True)) for values in zip(*content.values(), strict=True)]
    if not (content and isinstance(content, list) and all(isinstance(row, dict) for row in content)):
        raise InputError(f"{key} should be a list of rows such as `- {{design.n: 50, design.p: 10}}`.")
    rows = []
    for row in content:
        axes = _axes({name: value for name, value in row.items() if name != "label"})
        _check_keys(axes, [*_ROW_KEYS, "label"])
        rows.append(Row(axes, "" if row.get("label") is None else str(row["label"])))
    return rows


def _published(content: object) -> tuple[Reference, ...]:
    try:
        return TypeAdapter(tuple[Reference, ...]).validate_python(plain(content)) if content else ()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"published.{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
