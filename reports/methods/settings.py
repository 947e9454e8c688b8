"""Every setting of a sweep in one table, under the names that users type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from shrinklab.reports.model.document import Table
from shrinklab.reports.model.protocol import Protocol
from shrinklab.reports.model.text import counted

from .account import distinct, name_of, value_text
from .designs import design_keys

_MOST_VALUES = 20

_Keys = Mapping[str, object]


def settings_table(protocol: Protocol, name: str = "settings") -> Table:
    """A row for each design, estimator, criterion and added measure, and one for the run."""
    uses: dict[str, dict[str, list[_Keys]]] = defaultdict(lambda: defaultdict(list))
    for scenario in protocol.scenarios:
        uses["Design"][name_of(scenario.design)].append(design_keys(scenario))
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
    rows.append(("Run", *_varied_and_fixed([{"reps": one.reps, "seed": one.seed} for one in protocol.scenarios])))
    return Table(name, "What was varied, and what was held fixed", ("Part", "Varied", "Held fixed"), tuple(rows))


def _varied_and_fixed(uses: Sequence[_Keys]) -> tuple[str | None, str | None]:
    """A key that is never set is left out."""
    uses = list({id(keys): keys for keys in uses}.values())
    varied, fixed = [], []
    for key in dict.fromkeys(key for keys in uses for key, value in keys.items() if value is not None):
        texts = distinct(value_text(keys.get(key)) for keys in uses)
        if len(texts) > _MOST_VALUES:
            varied.append(f"{key}\xa0=\xa0{texts[0]}, …, {texts[-1]} ({counted(len(texts), 'value')})")
        elif len(texts) > 1:
            varied.append(f"{key}\xa0=\xa0{', '.join(texts)}")
        else:
            fixed.append(f"{key}\xa0=\xa0{texts[0]}")
    return "; ".join(varied) or None, "; ".join(fixed) or None
