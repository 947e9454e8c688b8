"""Crossing a study's designs with its methods, and leaving out the pairs that make no sense."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.common.versions import computing_code
from shrinklab.estimators import criteria
from shrinklab.estimators.core.errors import FitError, Singular
from shrinklab.estimators.core.method import Method
from shrinklab.simulations.design import Design

from .building import Resources, build_design, build_estimator, task_of
from .interpolation import interpolates, secrets
from .library import Library
from .limits import MAX_CELLS, check_memory, too_many_cells
from .plan import NONE, Cell, Keys, Part, Setting, digest
from .specs import Layers, PartSpec, blaming
from .study import PARTS, Row, Study, last, run_values
from .theory import Case, Model, theory

_DESIGNS = {"regression": "collinear", "classes": "gaussian_classes"}
_NEEDED = {"table": "design.path", "covariance": "design.covariance"}
"""The designs that cannot do without a key, and that it chooses."""
_ESTIMATORS = ("ols", "ridge", "lasso", "logistic", "lda")
_TASKS = {"regression": "a numeric response", "classes": "classes"}


@dataclass(frozen=True)
class _Estimator:
    part: Part
    task: str
    method: Method | None
    axis: str


def context_of(design: Part, shape: tuple[int, int], seed: int) -> Keys:
    """What the `${…}` of a setting's other parts may refer to. Its n and p are there even if no key gives them."""
    sizes = {key: size for key, size in zip("np", shape, strict=True) if design.keys.get(key) is None}
    return {"design": design.keys | sizes, "seed": seed}


@dataclass
class Expansion:
    """The settings of one study. Specs and the resources may be shared with other studies of the same run."""

    study: Study
    library: Library
    resources: Resources = field(default_factory=Resources)
    specs: dict[tuple[str, str], PartSpec] = field(default_factory=dict)
    left_out: dict[str, None] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    in_use: dict[tuple[str, str], PartSpec] = field(default_factory=dict)
    sweeps: set[str] = field(default_factory=set)
    """The keys that take several values in one row."""
    _parts: dict[str, Part] = field(default_factory=dict)
    _estimators: dict[str, _Estimator] = field(default_factory=dict)

    def rows(self) -> Iterator[tuple[Row, Row, Layers]]:
        for case, method in itertools.product(self.study.cases, self.study.methods):
            yield case, method, self.study.layers(case, method)

    def chosen(self, group: str, layers: Layers) -> list[PartSpec]:
        axis = last(group, layers)
        if axis is not None and axis.added:
            without = [*layers[:-1], {key: value for key, value in layers[-1].items() if key != group}]
            alone = [*without, {group: replace(axis, added=False)}]
            return list(dict.fromkeys([*self.chosen(group, without), *self.chosen(group, alone)]))
        if axis is None:
            names = self._usual(group, layers)
        elif axis.pattern is not None:
            names = axis.pattern.filter([name for name in self.library.files(group) if "/" not in name])
            lacking = [name for name, key in _NEEDED.items() if group == "design" and not last(key, layers)]
            names = [name for name in names if name not in lacking]
            if not names:
                raise InputError(f"The glob matches no {group}. Choices: {', '.join(self.library.files(group))}.")
        else:
            names = [str(name) for value in axis.values for name in (value if isinstance(value, list) else [value])]
        found = {(group, name): self._spec(group, name) for name in names if (group, name) != ("criterion", NONE)}
        self.in_use |= found
        return list(found.values())

    def _spec(self, group: str, name: str) -> PartSpec:
        if (group, name) not in self.specs:
            self.specs[group, name] = PartSpec(self.library, group, name)
        return self.specs[group, name]

    def _usual(self, group: str, layers: Layers) -> Sequence[str]:
        if group != "design":
            return {"estimator": _ESTIMATORS, "criterion": ["cv"], "measure": []}[group]
        if implied := [name for name, key in _NEEDED.items() if last(key, layers)]:
            return implied[:1]
        named = self.chosen("estimator", layers) if last("estimator", layers) else []
        tasks = {self._task(spec, layers) for spec in named}
        return [_DESIGNS["classes" if tasks == {"classes"} else "regression"]]

    def _task(self, spec: PartSpec, layers: Layers) -> str:
        """Before a design is chosen, so an estimator's `${design.…}` may mean a key of either usual design."""
        keys = next(spec.variants(layers))
        design: Keys = {}
        for name in _DESIGNS.values() if interpolates(keys) else ():
            design = next(self._spec("design", name).variants(layers)) | design
        return self._estimator(spec, keys, {"design": design, "seed": 0}).task

    def count(self) -> int:
        """The cells there could be, from the lengths of the sweeps alone."""
        if (total := len(self.study.cases) * len(self.study.methods)) > MAX_CELLS:
            return total
        total = 0
        for _, _, layers in self.rows():
            designs, estimators, rules, _ = (
                sum(r.count(layers) for r in self.chosen(group, layers)) for group in PARTS
            )
            seeds = last("seed", layers)
            total += designs * estimators * max(rules, 1) * (len(seeds.values) if seeds else 1)
        return total

    def unused(self, keys: Sequence[str]) -> list[str]:
        """Those of the keys that belong to a group but to none of its options in use. Call `count` first."""
        split = [(key, *key.split(".", 1)) for key in keys if key.partition(".")[0] in PARTS and "." in key]
        return [
            key for key, group, name in split if not any(r.group == group and r.has(name) for r in self.in_use.values())
        ]

    def not_a_key(self, key: str) -> InputError:
        group, _, name = key.partition(".")
        if key in ("criterion.lam", "estimator.lam", "criterion.size", "estimator.size"):
            return InputError(f"Unknown key '{key}' here. To set it yourself, write criterion=fixed criterion.{name}=…")
        if name == "_target_":
            return InputError(f"{key} can be set only in an option's file. Save one as conf/{group}/NAME.yaml.")
        specs = [spec for spec in self.in_use.values() if spec.group == group]
        names = ", ".join(spec.name for spec in specs)
        error = unknown("key", name, [name for spec in specs for name in spec.options], prefix=f"{group}.")
        return InputError(f"{error} It is not a key of {names}." if names else f"{error} No {group} is in use.")

    def settings(self) -> list[Setting]:
        if (count := self.count()) > MAX_CELLS:
            raise too_many_cells(count)
        found: dict[Hashable, tuple[Setting, dict[Hashable, Cell]]] = {}
        for case, method, layers in self.rows():
            for blank, design in self._designs(layers, case.label):
                name = blank.design.name, blank.design.digest, blank.seed, case.label, digest(blank.measures)
                earlier, cells = found.get(name, (blank, {}))
                for cell in self._cells(blank, design, layers, method.label):
                    cells[cell.key, cell.estimator.name, cell.criterion and cell.criterion.name, cell.label] = cell
                found[name] = replace(blank, reps=max(blank.reps, earlier.reps)), cells
        for _, _, layers in self.rows():
            for spec in (spec for group in PARTS for spec in self.chosen(group, layers)):
                self.sweeps |= {f"{spec.group}.{key}" for key, axis in spec.axes(layers) if len(axis) > 1}
        for spec in self.in_use.values():
            self.resources.sources.update(spec.sources)
            self.resources.packages.update(spec.packages)
        return [replace(setting, cells=tuple(cells.values())) for setting, cells in found.values() if cells]

    def _designs(self, layers: Layers, label: str) -> Iterator[tuple[Setting, Design]]:
        reps, seeds = run_values("reps", layers, single=True)[0], run_values("seed", layers, single=False)
        for spec in self.chosen("design", layers):
            for keys in spec.variants(layers):
                for index, seed in enumerate(seeds):
                    if index == 0 or interpolates(keys):
                        part, design = self._design(spec, keys, {"seed": seed})
                    check_memory(spec.name, design.n, design.p, reps)
                    context = context_of(part, (design.n, design.p), seed)
                    per_fit = [one for one in self.chosen("measure", layers) if one.code is not theory]
                    setting = Setting(
                        part,
                        seed,
                        reps,
                        cells=(),
                        task=design.task,
                        shape=(design.n, design.p),
                        measures=tuple(self._measure(one, layers, context) for one in per_fit),
                        label=label,
                        test_train_ratio=design.test_train_ratio,
                        features=tuple(design.features),
                        heavy_tails=design.heavy_tails,
                        random_rows=design.random_rows,
                    )
                    yield setting, design

    def _design(self, spec: PartSpec, keys: Keys, context: Keys) -> tuple[Part, Design]:
        part, values = spec.part(keys, context)
        with blaming(f"design={spec.name}", secrets(keys)):
            design = build_design(part.target, values)
        if part.is_built_in:  # what a table holds matters, and not where it is kept
            part = replace(part, digest=digest(dict(design.identity), design.features))
        self.resources.designs[part.digest] = design
        self.resources.secrets.update(secrets(keys))
        self.notes |= dict.fromkeys(scrubbed(note, secrets(keys)) for note in design.notes)
        return part, design

    def _measure(self, spec: PartSpec, layers: Layers, context: Keys) -> Part:
        if spec.count(layers) > 1:
            raise InputError(f"The keys of measure={spec.name} take one value each, and cannot be swept.")
        return self._part(spec, next(spec.variants(layers)), context)

    def _part(self, spec: PartSpec, keys: Keys, context: Keys) -> Part:
        name = repr((spec.group, spec.name, keys, context if interpolates(keys) else None))
        if name not in self._parts:
            part, values = spec.part(keys, context)
            self.resources.values[part.digest] = values
            self.resources.secrets.update(secrets(keys))
            self._parts[name] = part
        return self._parts[name]

    def _estimator(self, spec: PartSpec, keys: Keys, context: Keys) -> _Estimator:
        part = self._part(spec, keys, context)
        if (name := f"{part.name} {part.digest}") not in self._estimators:
            with blaming(f"estimator={spec.name}", self.resources.secrets):
                built = build_estimator(part.target, self.resources.values[part.digest])
                method = built if isinstance(built, Method) else None
                self._estimators[name] = _Estimator(part, task_of(built), method, method.axis if method else NONE)
        return self._estimators[name]

    def _cells(self, setting: Setting, design: Design, layers: Layers, label: str) -> Iterator[Cell]:
        context = context_of(setting.design, setting.shape, setting.seed)
        shared = digest(computing_code(), setting.design.digest, setting.seed)
        rules = [(spec, keys) for spec in self.chosen("criterion", layers) for keys in spec.variants(layers)]
        curves = self.study.setting("curves") and design.knows_truth and not design.truth_varies
        wants_theory = any(spec.code is theory for spec in self.chosen("measure", layers))
        model = Model(design, setting.design.is_built_in)
        for spec in self.chosen("estimator", layers):
            for keys in spec.variants(layers):
                estimator = self._estimator(spec, keys, context)
                inner = {**context, "estimator": estimator.part.keys}
                parts = [(rule, self._part(rule, rule_keys, inner)) for rule, rule_keys in rules]
                if estimator.task not in (design.task, "any"):
                    named = any(not layer["estimator"].added for layer in layers if "estimator" in layer)
                    if named or spec.name not in _ESTIMATORS:
                        self._leave(spec, f"design={setting.design.name}", f"it is for {_TASKS[estimator.task]}")
                    continue
                if estimator.method and "support" in estimator.method.function.traits.takes and not design.knows_beta:
                    self._leave(spec, f"design={setting.design.name}", "it needs true coefficients")
                    continue
                if design.has_missing and estimator.method is not None:
                    self._leave(spec, "design.missing=keep", "it takes no missing values")
                    continue
                for rule, criterion in self._criteria(spec, estimator, setting, design, parts):
                    if self._reaches(spec, estimator, setting, rule, criterion):
                        key = digest(shared, estimator.part.digest, criterion and criterion.digest)
                        whole_path = rule is not None and (estimator.axis == "lam" or rule.code is not criteria.fixed)
                        curve = digest(shared, estimator.part.digest) if curves and whole_path else None
                        added = tuple(digest(key, part.name, part.digest) for part in setting.measures)
                        values = self.resources.values[criterion.digest] if criterion else {}
                        case = Case(model, estimator.method, rule and rule.code, values)
                        predicted = theory(case) if wants_theory else None
                        yield Cell(estimator.part, criterion, key, label, estimator.axis, curve, added, predicted)

    def _criteria(
        self,
        spec: PartSpec,
        estimator: _Estimator,
        setting: Setting,
        design: Design,
        rules: Sequence[tuple[PartSpec, Part]],
    ) -> Iterator[tuple[PartSpec | None, Part | None]]:
        if estimator.axis == NONE:
            yield None, None
            return
        if not rules:
            self._leave(spec, "criterion=none", "it needs tuning")
        for rule, part in rules:
            suited = criteria.suits(rule.code, estimator.task, estimator.axis, truth=True)  # type: ignore[arg-type]
            if not suited or (
                estimator.task == "classes" and rule.code is criteria.fixed and part.keys["size"] is not None
            ):
                self._leave(spec, f"criterion={rule.name}", "that criterion is not defined for it")
            elif not criteria.suits(rule.code, estimator.task, estimator.axis, design.knows_truth) or (  # type: ignore[arg-type]
                rule.code is criteria.validation and not design.can_redraw
            ):
                self._leave(
                    rule,
                    f"design={setting.design.name}",
                    "it needs a simulated design with one truth"
                    if design.truth_varies
                    else "it needs a simulated design",
                )
            else:
                yield rule, part

    def _reaches(
        self, spec: PartSpec, estimator: _Estimator, setting: Setting, rule: PartSpec | None, criterion: Part | None
    ) -> bool:
        """Whether the method applies to data of this shape. One that applies but cannot finish is refused."""
        method, (n, p) = estimator.method, setting.shape
        if method is None or method.function.traits.reach is None:
            return True
        options, keys = dict(method.options), self.resources.values[criterion.digest] if criterion else {}
        if rule and rule.code is criteria.fixed:
            options |= {} if keys["size"] is None else {"max_size": keys["size"]}
        elif rule and rule.code in (criteria.cv, criteria.cv_1se, criteria.loo):
            n += -n // keys.get("folds", n)
        try:
            method.function.traits.reach(n, p, options)
        except Singular:
            self._leave(spec, f"design={setting.design.name}", "it needs more rows than features")
            return False
        except FitError as error:
            reason = scrubbed(str(error), self.resources.secrets)
            raise InputError(f"estimator={spec.name} on design={setting.design.name}: {reason}") from None
        return True

    def _leave(self, spec: PartSpec, other: str, why: str) -> None:
        self.left_out[f"{spec.group}={spec.name} with {other} ({why})"] = None
