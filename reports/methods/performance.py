"""The estimands, the performance measures, and how their standard errors are made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shrinklab.reports.model.document import Block, Paragraph, Table
from shrinklab.reports.model.labels import tidy
from shrinklab.reports.model.measure import Measure
from shrinklab.reports.model.protocol import Protocol
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import listed, lowered, sentences

from .account import Variants, distinct, in_own_words, name_of, sentence
from .estimators import is_worded

# For the definitions that lean on a neighbour in the list of measures, or that say too little for a paper.
_DEFINITIONS = {
    "coef_bias2": "The squared distance of the average slopes from the true ones.",
    "coef_variance": "The sum of the slopes' variances.",
    "sign_recovery": "The share of fits with the true support and the true signs.",
    "path_recovery": "The share of fits in which some point of the path has the true support.",
    "false_positives": "The number of null features that are selected.",
    "false_negatives": "The number of true features that are missed.",
    "size": "The number of features that are selected.",
    "calibration_slope": "The slope in a logistic regression of new outcomes on the fitted log-odds.",
    "calibration_intercept": "The intercept of that regression on the fitted log-odds when its slope is fixed at 1.",
    "coverage": "The share of the true slopes inside their 95% intervals, of those that have one.",
    "seconds": "The time of one fit, without imports and compilation.",
}
_THEORY = (
    "Values labelled “theory” were not simulated, and have no Monte Carlo error. Each was computed from a formula for "
    "Gaussian features, only where its premises held. Large-n limits, in which p grows with n, were evaluated at the "
    "setting's own n and p. The table of further measures says which values are limits."
)
_MEANS = {"regression": "the true mean of y", "classes": "the true class probabilities"}


def estimands(summary: Summary, protocol: Protocol) -> Iterator[Block]:
    """Judged by what could be measured, since only its draws say whether a user's design knows its truth."""
    present, parts = set(summary.results.measures), []
    if targets := _true_functions(protocol) if "risk" in present else "":
        parts.append(f"The target of prediction was {targets} as a function of the features.")
    elif "accuracy" in present and "test_error" not in present:
        parts.append("The target of prediction was the class of a new observation.")
    if "coef_mse" in present:
        of_classes = any(scenario.task == "classes" for scenario in protocol.scenarios)
        odds = " (for classes, those of the log-odds, where these are linear)" * of_classes
        parts.append(f"The estimands were the true slopes{odds}, in the features' own units.")
    if "exact_recovery" in present:
        parts.append("The target of selection was the set of features whose true slopes are not zero.")
    if present & {"test_mse", "test_error"}:
        where = "Where no truth was known" if parts else "No truth was known, so"
        parts.append(f"{where} the target was each method's error in predicting held-out observations.")
    yield Paragraph(sentences(*parts) or "No fit has been scored, so there is nothing to say of the estimands yet.")


def _true_functions(protocol: Protocol) -> str:
    return " or ".join(distinct(_MEANS[one.task] for one in protocol.scenarios if not one.is_split))


def measures(summary: Summary, protocol: Protocol, chosen: Sequence[str]) -> Iterator[Block]:
    """The main measures in prose, and the others in a table."""
    tasks = summary.tasks().values()
    main = distinct(chosen or [name for rows in tasks for name in summary.main_measures(rows)])
    main = [name for name in main if not summary.measure(name).predicts]
    known = {name: summary.measure(name) for name in main} | dict(protocol.measures)
    defined = {name: _definition(measure, protocol) for name, measure in known.items()}
    others = tuple((_label(known[name]), text) for name, text in defined.items() if text and name not in main)
    if main:
        named = [_in_a_sentence(_label(known[name])) + _in_brackets(defined[name]) for name in main]
        opening = f"The main performance measure{'s were' if named[1:] else ' was'} {listed(named)}."
        rest = "The table of further measures defines the others." if others else ""
        yield Paragraph(sentences(opening, _scoring(summary, protocol), rest))
    added = {option.name: option for scenario in protocol.scenarios for option in scenario.measures}
    for name, option in added.items():
        if option.target.endswith(".coefficients.coefficients"):
            yield Paragraph(_coefficients(protocol))
        else:
            same = [one for scenario in protocol.scenarios for one in scenario.measures if one.name == name]
            opening = f"the added measure “{name_of(option)}”{_in_brackets(option.help)} was computed for each fit by"
            yield Paragraph(Variants([in_own_words(replace(one, help=""), opening) for one in same]).prose())
    yield Paragraph(_standard_errors(summary, protocol))
    if any(summary.measure(name).predicts for name in summary.results.measures):
        yield Paragraph(_THEORY)
    if others:
        yield Table("further-measures", "Further measures", ("Measure", "Definition"), others)


def _label(measure: Measure) -> str:
    return tidy(measure.name) if measure.label == measure.name else measure.label


def _in_a_sentence(label: str) -> str:
    return label if label.startswith(("Bayes", "Brier")) else lowered(label)


def _definition(measure: Measure, protocol: Protocol) -> str:
    if measure.name == "risk":
        fitted = _true_functions(protocol).replace("the true", "the fitted and the true")
        return f"The mean squared distance between {fitted}."
    return _DEFINITIONS.get(measure.name, measure.definition)


def _in_brackets(definition: str) -> str:
    return f" ({lowered(definition).removesuffix('.')})" if definition else ""


def _scoring(summary: Summary, protocol: Protocol) -> str:
    if not {"risk", "accuracy"} & set(summary.results.measures) or all(one.is_split for one in protocol.scenarios):
        return ""
    fixed = any(one.design.keys.get("fixed_x") or one.design.keys.get("path") for one in protocol.scenarios)
    return sentences(
        "Where the truth was known, fits were scored against it: by formula or quadrature where possible, and "
        "otherwise on fresh points from the design.",
        "With a fixed X, risk was the mean over its rows." if fixed else "",
    )


def _coefficients(protocol: Protocol) -> str:
    estimators = [method.estimator for scenario in protocol.scenarios for method in scenario.methods]
    kinds = {
        (method.estimator.target.rpartition(".")[2], scenario.task)
        for scenario in protocol.scenarios
        for method in scenario.methods
        if is_worded(method.estimator)
    }
    intervals = []
    if kinds & {("ols", "regression"), ("true_support", "regression")}:
        intervals.append("least squares gave t intervals")
    if kinds & {("logistic_mle", "classes"), ("firth", "classes"), ("true_support", "classes")}:
        intervals.append("logistic fits with no tuned penalty gave Wald intervals")
    if not all(map(is_worded, estimators)):
        intervals.append("methods supplied with the study gave their own, if any")
    return sentences(
        "For each slope we estimated the empirical standard error (the standard deviation of the estimates), the "
        "model standard error (the root mean of the estimated variances) and the rate of selection and, against the "
        "truth, the bias and the coverage of 95% intervals, wherever each was defined.",
        sentence(listed(intervals)),
        "The Monte Carlo standard errors of these follow Morris, White and Crowther (2019), except that the one "
        "for the empirical standard error was raised where the estimates' kurtosis called for it, and those of "
        "rates were widened as below.",
    )


def _standard_errors(summary: Summary, protocol: Protocol) -> str:
    present, scenarios = set(summary.results.measures), protocol.scenarios
    parts = [
        "Every estimate has a Monte Carlo standard error (SE). That of a mean over R replications is SD/√R. Where most "
        "values were equal, as for a rate near 0 or 1, up to two unseen values were allowed for, which for a rate "
        "gives about the width of Agresti and Coull's interval."
    ]
    if not all(summary.measure(name).is_mean for name in present):
        parts.append(
            "The SE of a median or quantile is that of the share of values below it times the slope of the quantile "
            "function (Woodruff, 1952), and that of an SD comes from the delta method, with no assumption of normality."
        )
    if "bias2" in present:
        parts.append(
            "Squared bias was estimated without bias, so it can be negative, and its SE allows for its being a "
            "quadratic form. Where risk was taken on fresh points, groups of four replications shared them, and the "
            "SE is that of the groups' means."
        )
    if any(scenario.is_split for scenario in scenarios):
        parts.append(
            "Splits of a table share their rows, so a test score's SE is SD·√(1/R + test rows/training rows) (Nadeau "
            "and Bengio, 2003), and for an error rate at least the binomial SE of the table's rows."
        )
    if any(map(any, summary.tied.values())):
        parts.append(
            "The methods that may be the best of a setting were found by multiple comparisons with the best at the 95% "
            "level, from one-sided tests on the paired differences with Bonferroni's correction."
        )
    return sentences(*parts)
