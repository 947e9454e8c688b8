"""Every setting of a sweep in one table, under the names that users type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from shrinklab.reports.model.document import Table
from shrinklab.reports.model.protocol import Protocol, Scenario
from shrinklab.reports.model.text import counted

from .account import distinct, name_of, value_text
from .designs import design_keys

_MOST_VALUES = 20

_Keys = Mapping[str, object]


def settings_table(protocol: Protocol, name: str = "settings") -> Table:
    """A row for each design, estimator, criterion, added measure and label, and one for the run."""
    uses: dict[str, dict[str, list[_Keys]]] = defaultdict(lambda: defaultdict(list))
    for scenario in protocol.scenarios:
        uses["Design"][name_of(scenario.design)].append(_design(scenario))
        for method in scenario.methods:
            uses["Estimator"][name_of(method.estimator)].append(method.estimator.keys)
        for criterion in (method.criterion for method in scenario.methods if method.criterion):
            uses["Criterion"][name_of(criterion)].append(criterion.keys)
        for measure in scenario.measures:
            uses["Measure"][name_of(measure)].append(measure.keys)
    rows = [
        (f"{group}: {label}", *_varied_and_fixed(keys))
        for group, options in uses.items()
        for label, keys in options.items()
    ]
    rows += [*_named_settings(protocol), *_named_methods(protocol)]
    rows.append(("Run", *_varied_and_fixed([{"reps": one.reps, "seed": one.seed} for one in protocol.scenarios])))
    return Table(name, "What was varied, and what was held fixed", ("Part", "Varied", "Held fixed"), tuple(rows))


def _design(scenario: Scenario) -> _Keys:
    """Without an n that only follows from the events per variable."""
    keys = design_keys(scenario)
    return keys | {"n": None} if keys.get("epv") else keys


def _named_settings(protocol: Protocol) -> list[tuple[str, str | None, str | None]]:
    """What each label of a study's `together` stands for: the keys that it fixes, and not all the others share."""
    uses: dict[str, list[_Keys]] = defaultdict(list)
    for scenario in protocol.scenarios:
        uses[scenario.label].append({"design": scenario.design.name, **_design(scenario)})
    if not any(uses):
        return []
    everywhere = _shared([keys for some in uses.values() for keys in some])
    own = {
        label: {key: value for key, value in _shared(some).items() if key not in everywhere}
        for label, some in uses.items()
        if label
    }
    return [(f"Setting: {label}", *_varied_and_fixed([keys])) for label, keys in own.items() if keys]


def _shared(uses: Sequence[_Keys]) -> _Keys:
    return {key: value for key, value in uses[0].items() if all(keys.get(key) == value for keys in uses)}


def _named_methods(protocol: Protocol) -> list[tuple[str, str | None, str | None]]:
    """What each label of a study's `methods` stands for."""
    uses: dict[str, list[_Keys]] = defaultdict(list)
    for method in (method for scenario in protocol.scenarios for method in scenario.methods if method.label):
        criterion = method.criterion.name if method.criterion else None
        uses[method.label].append({"estimator": method.estimator.name, "criterion": criterion})
    return [(f"Method: {label}", *_varied_and_fixed(keys)) for label, keys in uses.items()]


def _varied_and_fixed(uses: Sequence[_Keys]) -> tuple[str | None, str | None]:
    """Keys that change together are listed together. A key that is never set is left out."""
    uses = list({id(keys): keys for keys in uses}.values())
    names = dict.fromkeys(key for keys in uses for key, value in keys.items() if value is not None)
    columns = {key: [value_text(keys.get(key)) for keys in uses] for key in names}
    fixed = [f"{key}\xa0=\xa0{texts[0]}" for key, texts in columns.items() if len(set(texts)) == 1]
    changing = {key: texts for key, texts in columns.items() if len(set(texts)) > 1}
    varied, crossed = [], 1
    for group in _tied(changing):
        texts = distinct(map(_joined, zip(*(changing[key] for key in group), strict=True)))
        shortened = f"{texts[0]}, …, {texts[-1]} ({counted(len(texts), 'value')})"
        varied.append(f"{_joined(group)}\xa0=\xa0{shortened if len(texts) > _MOST_VALUES else ', '.join(texts)}")
        crossed *= len(texts)
    if changing and (used := len(set(zip(*changing.values(), strict=True)))) < crossed:
        varied.append(f"in {used:,} of their {crossed:,} combinations")
    return "; ".join(varied) or None, "; ".join(fixed) or None


def _tied(columns: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """The keys, in groups that match value for value."""
    groups: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for key, texts in columns.items():
        order = {text: place for place, text in enumerate(distinct(texts))}
        groups[tuple(order[text] for text in texts)].append(key)
    return list(groups.values())


def _joined(texts: Sequence[str]) -> str:
    return f"({', '.join(texts)})" if texts[1:] else texts[0]
