"""A stored plan as the record from which a report's section on methods is written. Nothing is imported or run."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

from shrinklab.bench.common.secrets import is_credential
from shrinklab.bench.measures import measure_named
from shrinklab.bench.planning.plan import Cell, Part, Plan
from shrinklab.reports.model.protocol import WITHHELD, Method, Option, Protocol, Scenario, Stopping

_PRIVATE_VALUE = re.compile(r"\$\{|://.*[@?]")


def protocol_of(plan: Plan, measures: Sequence[str]) -> Protocol:
    options: dict[int, Option] = {}

    def option(part: Part) -> Option:
        if id(part) not in options:
            keys = {key: _public(key, value) for key, value in part.keys.items()}
            options[id(part)] = Option(part.name, part.label, part.target, keys, part.help)
        return options[id(part)]

    def method(cell: Cell) -> Method:
        return Method(option(cell.estimator), option(cell.criterion) if cell.criterion else None, cell.label)

    scenarios = (
        Scenario(
            option(setting.design),
            tuple(map(method, setting.cells)),
            tuple(map(option, setting.measures)),
            setting.label,
            setting.seed,
            setting.reps,
            setting.task,
            *setting.shape,
            is_split=bool(setting.test_train_ratio),
        )
        for setting in plan.settings
    )
    precision = plan.precision
    return Protocol(
        tuple(scenarios),
        {name: measure_named(name) for name in (*measures, *plan.layout.measures)},
        Stopping(measure_named(precision.measure), precision.se, precision.max_reps) if precision else None,
        shares_streams=all(setting.streams > 1 for setting in plan.settings),
        software=_software(plan),
    )


def _software(plan: Plan) -> tuple[str, ...]:
    """R, its packages, and the released Python packages that are not among the plan's own versions."""
    parts = (part for setting, cell in plan.cells() for part in (*setting.parts(cell).values(), *setting.measures))
    versions = {name: version for part in parts for name, version in part.inputs.items() if "." in version}
    named = ((re.fullmatch("(?:version of|package) (.+)", name), version) for name, version in versions.items())
    known = {*plan.versions, "sklearn"}
    found = [f"{name[1]} {version}" for name, version in named if name and name[1] not in known]
    return tuple(sorted(found, key=lambda text: (not text.startswith("R "), text.lower())))


def _public(key: str, value: object) -> object:
    """A plan has no value from the environment, but it may have its default, or a credential that was typed."""
    if value is not None and not isinstance(value, bool) and is_credential(key):
        return WITHHELD
    if isinstance(value, dict):
        return {name: _public(str(name), inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_public("", inner) for inner in value]
    if not isinstance(value, str):
        return value
    if _PRIVATE_VALUE.search(value):
        return WITHHELD
    return PureWindowsPath(value).name if re.match(r"(~?/|[A-Za-z]:[/\\]|\\\\)\S", value) else value  # of either system
