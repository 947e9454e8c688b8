"""The section itself, in the order of Morris, White and Crowther (2019): aims, data, estimands, methods, measures."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from shrinklab.reports.model.document import Block, Paragraph, Section, Table
from shrinklab.reports.model.labels import key_symbol
from shrinklab.reports.model.protocol import Method, Protocol, Scenario
from shrinklab.reports.model.results import Layout
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import counted, listed, lowered, sentences, slug

from . import performance
from .account import Account, Variants, distinct, name_of, sentence, value_text
from .criteria import criterion_account, is_fixed
from .designs import design_accounts
from .estimators import estimator_account, is_worded

_SOFTWARE = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}

_Use = tuple[Scenario, Method]


def methods_section(summary: Summary, layout: Layout) -> Section:
    """For results that have a protocol."""
    protocol = summary.results.protocol
    assert protocol
    parts = {
        "Aims": _aims(summary, protocol),
        "Data-generating mechanisms": _designs(protocol),
        "Estimands": performance.estimands(summary, protocol),
        "Estimators and tuning": _methods(protocol),
        "Performance measures": performance.measures(summary, protocol, layout.measures),
        "Replications and software": _conduct(summary, protocol),
    }
    sections = (Section(f"methods-{slug(title)}", title, tuple(blocks)) for title, blocks in parts.items())
    return Section("Methods", "Methods", tuple(sections))


def _aims(summary: Summary, protocol: Protocol) -> Iterator[Block]:
    methods = len(summary.group_by(summary.rows, summary.methods))
    settings = len(summary.group_by(summary.rows, [field for field in summary.settings if field != "seed"]))
    means = distinct("repeated splits of real data" if one.is_split else "simulation" for one in protocol.scenarios)
    what = f"We {'compared' if methods > 1 else 'evaluated'} {counted(methods, 'method')}"
    yield Paragraph(
        sentences(
            f"{what} in {counted(settings, 'setting')}, by {listed(means)}.", sentence(summary.results.description)
        )
    )


def _designs(protocol: Protocol) -> Iterator[Block]:
    by_name: dict[str, list[Scenario]] = defaultdict(list)
    for scenario in protocol.scenarios:
        by_name[scenario.design.name].append(scenario)
    for name, scenarios in by_name.items():
        accounts, label = design_accounts(scenarios), name_of(scenarios[0].design)
        variants = Variants(accounts)
        factors = [*variants.lettered, *variants.varied]
        rows = list(
            dict.fromkeys(
                (scenario.label or None, *map(variants.levels(account).get, factors))
                for scenario, account in zip(scenarios, accounts, strict=True)
            )
        )
        labels = distinct(scenario.label for scenario in scenarios if scenario.label)
        opening = f"The design “{label}” was as follows." if len(by_name) > 1 else ""
        if len(rows) == 1:
            yield Paragraph(sentences(opening, variants.prose(), *(f"The tables call it “{one}”." for one in labels)))
        elif not labels and _is_crossed(rows):
            crossing = f"Crossing {listed(factors)} gave {len(rows)} settings." if factors[1:] else ""
            yield Paragraph(sentences(opening, variants.prose(), crossing))
        else:
            yield Paragraph(sentences(opening, variants.prose(), f"The {len(rows)} settings are listed in a table."))
            body = tuple((row[0] or str(number), *row[1:]) for number, row in enumerate(rows, 1))
            headings = [sentence(topic.split(" ", 1)[1]).removesuffix(".") for topic in variants.lettered]
            columns = ("Setting", *headings, *variants.varied)
            yield Table(f"settings-{name}", f"Settings of the design “{label}”", columns, body)


def _is_crossed(rows: Sequence[Sequence[str | None]]) -> bool:
    return len(rows) == math.prod(len(set(column)) for column in zip(*rows, strict=True))


def _methods(protocol: Protocol) -> Iterator[Block]:
    uses = [(scenario, method) for scenario in protocol.scenarios for method in scenario.methods]
    if conventions := _conventions([use for use in uses if is_worded(use[1].estimator)]):
        yield Paragraph(conventions)
    by_estimator: dict[str, list[_Use]] = defaultdict(list)
    by_criterion: dict[str, list[_Use]] = defaultdict(list)
    for scenario, method in uses:
        by_estimator[method.estimator.name].append((scenario, method))
        if method.criterion:
            by_criterion[method.criterion.name].append((scenario, method))
    estimators = {name: _estimator_accounts(its) for name, its in by_estimator.items()}
    criteria = {name: _criterion_accounts(its) for name, its in by_criterion.items()}
    of_estimators = {name: Variants(list(accounts.values())) for name, accounts in estimators.items()}
    of_criteria = {name: Variants(list(accounts.values())) for name, accounts in criteria.items()}
    for name, its in by_estimator.items():
        yield Paragraph(sentences(of_estimators[name].prose(), _tuning(its), _reach(its, protocol)))
    yield from (Paragraph(variants.prose()) for variants in of_criteria.values())
    meanings: dict[str, dict[str, None]] = defaultdict(dict)
    for method in (method for _, method in uses if method.label):
        estimator, criterion = method.estimator, method.criterion
        levels = of_estimators[estimator.name].levels(estimators[estimator.name][id(estimator)])
        meaning = name_of(estimator) + _with(levels)
        if criterion:
            levels = of_criteria[criterion.name].levels(criteria[criterion.name][id(criterion)])
            meaning += f" under “{name_of(criterion)}”{_with(levels)}"
        meanings[method.label][meaning] = None
    if named := [f"“{label}” is {' or '.join(its)}" for label, its in meanings.items() if [label] != list(its)]:
        yield Paragraph(f"In the tables, {'; '.join(named)}.")


def _estimator_accounts(uses: Sequence[_Use]) -> dict[int, Account]:
    """By the option's `id`."""
    has_grid = any(method.criterion and not is_fixed(method.criterion) for _, method in uses)
    options = {id(method.estimator): method.estimator for _, method in uses}
    return {key: estimator_account(option, has_grid) for key, option in options.items()}


def _criterion_accounts(uses: Sequence[_Use]) -> dict[int, Account]:
    tasks = {scenario.task for scenario, _ in uses}
    options = {id(method.criterion): method.criterion for _, method in uses if method.criterion}
    return {key: criterion_account(option, tasks) for key, option in options.items()}


def _with(levels: dict[str, str]) -> str:
    words = [f"{name} {'as in' if name.startswith('the ') else '='} {level}" for name, level in levels.items()]
    return f" with {listed(words)}" if words else ""


def _conventions(uses: Sequence[_Use]) -> str:
    """Of the built-in estimators."""
    if not uses:
        return ""
    tasks = {scenario.task for scenario, _ in uses}
    symbols = ["w denotes the fitted slopes"]
    symbols += ["RSS the residual sum of squares"] * ("regression" in tasks)
    symbols += ["ℓ the log-likelihood"] * ("classes" in tasks)
    has_grid = any(
        method.estimator.keys.get("n_lams") and method.criterion and not is_fixed(method.criterion)
        for _, method in uses
    )
    return sentences(
        f"Below, {listed(symbols)}.",
        "Unless stated otherwise, shrinklab's own methods fitted an unpenalised intercept and standardised the "
        "features within each fit and each fold; coefficients are reported in the original units.",
        "Grids of λ were geometric, chosen from each data set, and extended where the best value lay at their end."
        if has_grid
        else "",
    )


def _tuning(uses: Sequence[_Use]) -> str:
    names = distinct(f"“{name_of(method.criterion)}”" for _, method in uses if method.criterion)
    if not names:
        return ""
    opening = (
        "This method was" if all(method.criterion for _, method in uses) else "Where this method had a path, it was"
    )
    return (
        f"{opening} tuned by {f'each of the criteria {listed(names)}' if names[1:] else f'the criterion {names[0]}'}."
    )


def _reach(uses: Sequence[_Use], protocol: Protocol) -> str:
    """Where an estimator was fitted, unless that was everywhere."""
    scenarios = {id(scenario): scenario for scenario, _ in uses}
    if len(scenarios) == len(protocol.scenarios):
        return ""
    names = {scenario.design.name: f"“{name_of(scenario.design)}”" for scenario in scenarios.values()}
    is_whole = all(id(one) in scenarios for one in protocol.scenarios if one.design.name in names)
    return f"We fitted it only {'on' if is_whole else 'in some of the settings of'} {listed(list(names.values()))}."


def _conduct(summary: Summary, protocol: Protocol) -> Iterator[Block]:
    seeds = distinct(str(scenario.seed) for scenario in protocol.scenarios)
    pairing = "All methods were fitted to the same data sets, so comparisons between them are paired."
    if protocol.shares_streams and len(protocol.scenarios) > len(seeds):
        pairing += " The settings were also built from common random numbers, so their errors are not independent."
    seeding = f"This was repeated for each of the seeds {listed(seeds)}." if seeds[1:] else f"The seed was {seeds[0]}."
    yield Paragraph(sentences(_search(summary), _replications(summary, protocol), seeding, pairing, _failures(summary)))
    versions = {name: number for name, number in summary.results.versions.items() if name != "code"}
    own = f"shrinklab {versions.pop('shrinklab', '')}".strip()
    others = listed([f"{_SOFTWARE.get(name, name)} {number}" for name, number in versions.items()])
    also = f" Its own code also used {listed(protocol.software)}." if protocol.software else ""
    yield Paragraph(
        f"The study was run with {own} (plan {summary.results.plan_id}){others and ', using '}{others}.{also}"
    )


def _search(summary: Summary) -> str:
    if (solved := summary.results.solved) is None:
        return ""
    goal = "was the same for both methods" if solved.value is None else f"reached {solved.value:g}"
    return (
        f"The values of {key_symbol(solved.key)} were chosen in rounds, to find where "
        f"“{summary.label(solved.measure)}” {goal}: a scan bracketed each crossing, and replications were then added "
        "around it. Its 95% interval holds the values, by linear interpolation, at which a t test would not reject "
        "that."
    )


def _replications(summary: Summary, protocol: Protocol) -> str:
    counts = sorted({scenario.reps for scenario in protocol.scenarios})
    count = f"{f'between {counts[0]:,} and ' if counts[1:] else ''}{counted(counts[-1], 'replication')}"
    stored = summary.results.summary["reps"].tolist()
    short = sum(done < asked for done, asked in zip(stored, summary.results.asked, strict=True))
    unfinished = f"The run is unfinished: {counted(short, 'combination')} of setting and method had fewer." * bool(
        short
    )
    if (rule := protocol.stopping) is None:
        return sentences(f"Each setting had {count}.", unfinished)
    label = lowered(rule.measure.label)
    is_split = any(scenario.is_split for scenario in protocol.scenarios)
    halves = "" if is_split else ", both in all its replications and in the first half of them"
    floor = " or until no number of splits could reach that target" if is_split else ""
    errors = summary.se.get(rule.measure.name, [])
    missed = sum(se > rule.se for se in errors)
    return sentences(
        f"The replications of a setting were doubled until the SE of {label} was at most {value_text(rule.se)} for "
        f"every method{halves}, up to a limit of {rule.max_reps:,}{floor}. Each setting ended with {count}.",
        f"The target was missed for {counted(missed, 'combination')} of setting and method." if missed else "",
        unfinished,
    )


def _failures(summary: Summary) -> str:
    frame = summary.results.summary
    failed, tried = int(frame["n_failed"].sum()), int(frame["reps"].sum())
    parts = [
        f"Of {counted(tried, 'fit')}, {failed:,} failed; these were left out, and no data set was redrawn."
        if failed
        else f"None of the {counted(tried, 'fit')} failed."
    ]
    if lost := sum(failure.count for failure in summary.results.failures if failure.measure):
        parts.append(f"An added measure could not be taken {counted(lost, 'time')}, and covers only the other fits.")
    if any(share > 0 for share in summary.mean.get("no_mle", [])):
        parts.append(
            "Where the classes were separated, so that no maximum likelihood estimate existed, predictions came from a "
            "fit with a ridge penalty of λ = 0.0001, and the fit was left out of the measures of coefficients."
        )
    return sentences(*parts)
