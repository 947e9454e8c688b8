"""From a study with an interval to the problems that `solve` is to solve, each of which can be planned at any point."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.measures import THEORY, is_offered
from shrinklab.reports.model.results import GROUPS, is_setting

from .building import Resources
from .expansion import Expansion
from .library import PARTS, Library
from .limits import MAX_CELLS
from .overrides import Approximate, Axis
from .plan import NONE, Keys, Plan, Question, Setting, describe, matches, shown
from .study import Study, last
from .sweep import expected_measures, plan_study, read_given

_FIRST_REPS = 100
_FEWEST_REPS = 10
_MOST_PROBLEMS = MAX_CELLS // 1000


@dataclass(frozen=True)
class Problem:
    """One combination of the other swept keys, with the one or two methods that it is about."""

    where: Keys
    methods: tuple[Keys, ...]
    labels: tuple[str, ...]
    """Of the methods, as in "Ridge, CV"."""
    key: str
    expansion: Expansion

    def at(self, value: float, reps: int) -> Setting | None:
        """With a cell for each method, in order. None if one of them does not apply there."""
        wanted = {key: value for key, value in self.where.items() if is_setting(key)}
        for setting in _with(self.expansion, {self.key: Axis([value])}).settings():
            cells = [
                next((c for c in setting.cells if matches(setting.keys(c), wanted | one)), None) for one in self.methods
            ]
            if all(cells):
                return replace(setting, cells=tuple(filter(None, cells)), reps=reps)
        return None


@dataclass(frozen=True)
class Search:
    """All that solving takes. The plan has no settings yet."""

    plan: Plan
    question: Question
    resources: Resources
    problems: tuple[Problem, ...]
    is_whole: bool
    """Whether the key takes whole numbers."""
    first_reps: int


def _with(expansion: Expansion, overrides: Mapping[str, Axis]) -> Expansion:
    study = replace(expansion.study, overrides={**expansion.study.overrides, **overrides})
    return Expansion(study, expansion.library, expansion.resources, expansion.specs)


def plan_search(
    given: Sequence[str] | Mapping[str, object], library: Library, resources: Resources | None = None
) -> Search:
    """From the words of a command, or from a mapping. The resources may be those of a larger run."""
    study, words, call = read_given(given, library, "solve")
    question = _question(study)
    overrides = {key: axis for key, axis in study.overrides.items() if not key.startswith("solve.")}
    if not replace(study, overrides={}).intervals():  # a sweep's name would put this in place of its report
        overrides.setdefault("name", Axis(["solve"]))
    defaults = {"name": Axis(["solve"]), "reps": Axis([_FIRST_REPS])}
    study = replace(study, base=[defaults, *study.base], overrides=overrides | {"curves": Axis([False])})
    between = Approximate(question.high - min(question.high - question.low, 1) / 4)  # a whole key rounds it
    expansion = _with(Expansion(study, library, resources or Resources()), {question.key: Axis([between])})
    plan = plan_study(expansion, words)
    measures = expected_measures(plan.settings)
    if measures is not None and not is_offered(question.measure, measures):
        raise unknown("solve.measure", question.measure, measures)
    others = tuple(key for key in plan.swept if key != question.key)
    problems = {shown(one.where): one for one in _problems(expansion, question, (*GROUPS, *others))}
    if len(problems) > _MOST_PROBLEMS:
        raise InputError(f"That makes {len(problems):,} problems to solve, and the limit is {_MOST_PROBLEMS:,}.")
    is_whole = any(type(setting.keys(cell).get(question.key)) is int for setting, cell in plan.cells())
    if is_whole and (question.low % 1 or question.high % 1):
        raise InputError(f"{question.key} takes whole numbers, so the ends of its interval should be whole.")
    layout = replace(plan.layout, measures=plan.layout.measures or (question.measure,))
    empty = replace(
        plan, settings=(), swept=(*others, question.key), layout=layout, call=call, question=question, published=()
    )
    first_reps = min(max(setting.reps for setting in plan.settings), question.max_reps)
    if first_reps < _FEWEST_REPS:
        raise InputError(
            f"reps={first_reps} is too few to tell on which side a point lies. Give {_FEWEST_REPS} or more."
        )
    return Search(empty, question, expansion.resources, tuple(problems.values()), is_whole, first_reps)


def _question(study: Study) -> Question:
    intervals = study.intervals()
    if len(intervals) != 1:
        have = f"{' and '.join(intervals)} are" if intervals else "none is"
        raise InputError(f"One key should be an interval, as in 'design.n=interval(20,2000)', but {have}.")
    [(key, (low, high))] = intervals.items()
    if key.partition(".")[0] not in PARTS[:3] or "." not in key:
        raise InputError(f"{key} cannot be solved for. Choose a key of the design, an estimator or a criterion.")
    if last("precision.measure", study.every_layer()) or last("precision.se", study.every_layer()):
        raise InputError("`solve` chooses its own replications. Set solve.tolerance in place of precision.")
    measure, value, tolerance, most = (
        study.setting(f"solve.{k}") for k in ("measure", "value", "tolerance", "max_reps")
    )
    if measure is None:
        raise InputError("Give solve.measure, as in solve.measure=risk; and solve.value, or else two methods.")
    if measure in THEORY:
        raise InputError(f"{measure} is a formula, and `solve` needs a measure that is simulated.")
    return Question(key, measure, value, low, high, tolerance, most)


def _problems(expansion: Expansion, question: Question, fields: Sequence[str]) -> Iterator[Problem]:
    for case in expansion.study.cases:
        row = Expansion(replace(expansion.study, cases=[case]), expansion.library, expansion.resources, expansion.specs)
        for setting in row.settings():
            cells = [{key: keys[key] for key in fields if key in keys} for keys in map(setting.keys, setting.cells)]
            where = {key: value for key, value in cells[0].items() if is_setting(key)}
            methods = [{key: value for key, value in keys.items() if not is_setting(key)} for keys in cells]
            narrowed = _with(row, {key: Axis([value]) for key, value in where.items() if key != "case"})
            names = {
                f"{group}={part.name}": part.label for c in setting.cells for group, part in setting.parts(c).items()
            }
            groups = _pairs(methods) if question.value is None else [(one, (one,)) for one in methods]
            for own, chosen in groups:
                labels = tuple(_label(method, names, own) for method in chosen)
                yield Problem(where | own, chosen, labels, question.key, narrowed)


def _pairs(methods: Sequence[Keys]) -> list[tuple[Keys, tuple[Keys, ...]]]:
    """The methods that are to cross, each pair with the keys that tell it from the other pairs.

    Two estimators, or else two criteria, make a pair at each value of the methods' other swept keys.
    """
    if len(methods) == 2:
        return [({}, tuple(methods))]
    group = "estimator" if len({one["estimator"] for one in methods}) > 1 else "criterion"
    rivals, pairs = list(dict.fromkeys(one[group] for one in methods)), []
    if len(rivals) == 2 and not any("method" in one for one in methods):
        for pair in product(*([one for one in methods if one[group] == rival] for rival in rivals)):
            first, second = ({k: v for k, v in one.items() if k != group and v != NONE} for one in pair)
            if all(first[key] == second[key] for key in first.keys() & second.keys()):
                pairs.append((first | second, pair))
    if not all(any(one in pair for _, pair in pairs) for one in methods):
        raise InputError(
            f"Without solve.value it looks for where two methods cross, but there are {len(methods)}: "
            f"{'; '.join(map(_name, methods[:4]))}. Give two, or a value."
        )
    return pairs


def _name(method: Keys) -> str:
    """As in `lasso/cv criterion.folds=5`."""
    name = "/".join(method[group] for group in ("estimator", "criterion") if method[group] != NONE)
    details = {key: value for key, value in method.items() if "." in key}
    return method.get("method") or f"{name} {describe(details, tuple(details))}".strip()


def _label(method: Keys, names: Mapping[str, str], said: Keys) -> str:
    """As the report names it, without the keys that the solution's row has already `said`."""
    own = {key: value for key, value in method.items() if key not in said and value != NONE}
    options = [names[f"{group}={own[group]}"] or own[group] for group in GROUPS if group in own]
    details = [f"{key}={shown(value)}" for key, value in own.items() if "." in key]
    return method.get("method") or ", ".join([*options, *details])
