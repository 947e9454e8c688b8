"""From a study to a plan that is known to be valid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.versions import versions
from shrinklab.bench.measures import THEORY, in_order, is_offered, measures_of
from shrinklab.reports.model.layout import check_layout
from shrinklab.reports.model.results import GROUPS, Layout

from .building import Resources
from .expansion import Expansion
from .interpolation import interpolates
from .library import Library
from .limits import check_memory
from .plan import Keys, Plan, Precision, Setting, matches, shown
from .study import PARTS, Study, last, read_study
lazy from .mapping import as_typed, study_of

FIRST_CHECKPOINT = 200
"""An SE from fewer replications is too unsteady to stop on."""


def plan_sweep(given: Sequence[str] | Mapping[str, object], library: Library) -> tuple[Plan, Resources]:
    """From the words of a command, or from a mapping."""
    study, words, call = read_given(given, library, "run")
    expansion = Expansion(study, library)
    return replace(plan_study(expansion, words), call=call), expansion.resources


def read_given(
    given: Sequence[str] | Mapping[str, object], library: Library, function: str
) -> tuple[Study, Sequence[str], str]:
    """The study, and what runs it again: a command's words, or for a mapping a call of this function."""
    if isinstance(given, Mapping):
        return study_of(given, library), (), f"{function}({as_typed(given)})"
    return read_study(given, library), given, ""


def plan_study(expansion: Expansion, arguments: Sequence[str], shared_overrides: bool = False) -> Plan:
    """With `shared_overrides`, an override that this study has no use for may be meant for another."""
    study = expansion.study
    for key in study.intervals():
        raise InputError(f"{key}: an interval has no grid. Use range or logrange, or the command `shrinklab solve`.")
    for key in (key for key in study.overrides if key.startswith("solve.")):
        raise InputError(f"{key} is for `shrinklab solve`.")
    expansion.count()
    layers = [*study.base, *(row.axes for row in (*study.cases, *study.methods))]
    checked = layers if shared_overrides else [*layers, study.overrides]
    for key in expansion.unused([key for layer in checked for key in layer]):
        raise expansion.not_a_key(key)
    settings = expansion.settings()
    left_out = "; ".join(expansion.left_out)
    if not settings:
        reason = f"Nothing is left to run: {left_out or 'no estimator suits the design'}."
        raise InputError(" ".join([reason, *expansion.notes]))
    expansion.resources.timeout = study.setting("timeout")
    measures = expected_measures(settings)
    precision = _precision(study, measures)
    if precision:
        if last("reps", [*layers, study.overrides]) and (most := max(s.reps for s in settings)) > precision.max_reps:
            raise InputError(
                f"reps={most} is above precision.max_reps={precision.max_reps}. Raise that, or lower reps."
            )
        settings = [replace(s, reps=min(max(s.reps, FIRST_CHECKPOINT), precision.max_reps)) for s in settings]
        for setting in settings:
            check_memory(setting.design.name, *setting.shape, precision.max_reps)
    swept = _swept(expansion, settings)
    rows, columns, shown_measures = (tuple(study.setting(f"table.{key}")) for key in ("rows", "columns", "measures"))
    fixed = study.overrides.keys() - {*GROUPS, *swept}  # a study's layout may name a key that no longer varies
    rows, columns = (tuple(key for key in side if key not in fixed) for side in (rows, columns))
    known = _constant_keys(study, settings)
    plan = Plan(
        name=study.setting("name", known),
        settings=tuple(settings),
        swept=swept,
        arguments=tuple(arguments),
        title=study.setting("title", known),
        description=study.setting("description", known),
        notes=(*expansion.notes, f"Left out: {left_out}.") if left_out else tuple(expansion.notes),
        precision=precision,
        published=study.published,
        versions=versions(),
    )
    if not study.overrides.keys() - {"name", "reps", "seed"}:
        _check_published(plan)
    return with_layout(plan, Layout(rows, columns, shown_measures, study.setting("table.digits")))


def _constant_keys(study: Study, settings: Sequence[Setting]) -> Keys:
    """The keys that have one value wherever they occur, if the run's name or text may refer to them."""
    axes = [last(key, [*study.base, study.overrides]) for key in ("name", "title", "description")]
    if not any(axis and interpolates(list(axis.values)) for axis in axes):
        return {}
    first: dict[str, object] = {}
    pairs = (pair for setting in settings for cell in setting.cells for pair in setting.keys(cell).items())
    varying = {key for key, value in pairs if first.setdefault(key, value) != value}
    return {key: value for key, value in first.items() if key not in varying}


def expected_measures(settings: Sequence[Setting]) -> tuple[str, ...] | None:
    """The measures that these settings can yield, or None if added measures make that unknown until they run."""
    if any(setting.measures for setting in settings):
        return None
    kinds = {(setting.task, "held_out") for setting in settings}  # a user's design may turn out to know no truth
    kinds |= {(setting.task, "truth") for setting in settings if not setting.test_train_ratio}
    return in_order(name for task, scoring in kinds for name in measures_of(task, scoring))


def with_layout(plan: Plan, layout: Layout) -> Plan:
    """The plan with those parts of a layout that were chosen."""
    chosen = replace(plan.layout, **{key: value for key, value in vars(layout).items() if value not in ((), None)})
    try:
        expected = expected_measures(plan.settings) or chosen.measures
        summaries = [name for name in chosen.measures if name not in expected and is_offered(name, expected)]
        theory = {name: None for _, cell in plan.cells() if cell.theory for name in cell.theory.columns}
        check_layout(chosen, plan.swept, [*expected, *summaries, *theory])
    except ValueError as error:
        raise InputError(str(error)) from None
    return replace(plan, layout=chosen)


def _precision(study: Study, measures: Sequence[str] | None) -> Precision | None:
    measure, se, cap = (study.setting(f"precision.{key}") for key in ("measure", "se", "max_reps"))
    if measure is None and se is None:
        return None
    if measure is None or se is None:
        raise InputError(
            "Give both precision.measure and precision.se, as in precision.measure=risk precision.se=0.01."
        )
    if measure in THEORY:
        raise InputError(f"precision.measure={measure} comes from a formula, and has no SE. Name a simulated measure.")
    if measures is not None and not is_offered(measure, measures):
        raise unknown("precision.measure", measure, measures)
    return Precision(measure, se, cap)


def _swept(expansion: Expansion, settings: Sequence[Setting]) -> tuple[str, ...]:
    """The keys that were given and that tell cells apart. A row's label stands for the keys that the row fixes."""
    study = expansion.study
    rows = [*study.cases, *study.methods]
    varied = expansion.sweeps | {key for row in rows if not row.label for key in row.axes} | {"seed"}
    given = (key for axes in (*study.base, *(row.axes for row in rows), study.overrides) for key in axes)
    seen: dict[str, set[str]] = {"case": set(), "method": set()}
    seen |= {key: set() for key in given if key in varied and key not in PARTS}
    for setting in settings:
        for cell in setting.cells:
            keys = setting.keys(cell)
            for key, values in seen.items():
                if len(values) < 2 and key in keys:
                    values.add(shown(keys[key]))
    swept = [key for key, values in seen.items() if len(values) > (key not in ("case", "method"))]
    return tuple(_with_tiebreaks(swept, settings))


def _with_tiebreaks(swept: list[str], settings: Sequence[Setting]) -> list[str]:
    """Add keys until no two cells have the same row, as when two rows of a study share a label."""
    rows: dict[tuple[str, ...], dict[str, object]] = {}
    for setting in settings:
        for cell in setting.cells:
            keys = setting.keys(cell)
            row = tuple(shown(keys.get(key)) for key in (*GROUPS, *swept))
            other = rows.setdefault(row, keys)
            if differing := [key for key in {**keys, **other} if shown(keys.get(key)) != shown(other.get(key))]:
                return _with_tiebreaks([*swept, differing[0]], settings)
    return swept


def _check_published(plan: Plan) -> None:
    for reference in plan.published:
        if not any(matches(setting.keys(cell), reference.where) for setting, cell in plan.cells()):
            raise InputError(f"The published value for {reference.where} matches no cell of the study.")
