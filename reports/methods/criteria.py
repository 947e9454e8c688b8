"""The built-in criteria in words and symbols."""

from collections.abc import Collection

from shrinklab.reports.model.protocol import Option

from .account import Account, Keys, built_in, in_own_words, name_of

_CHOICES = ("sigma", "greedy")
_COSTS = {
    "aic": "2·df",
    "cp": "2·df",
    "bic": "df·ln n",
    "mdl": "df·(ln n + 2 ln p)",
    "ebic": "df·ln n + 2γ·ln C(p, k), for a model of k slopes",
}
_RULES = {
    "cv": "chose the model of least V-fold cross-validated {loss}",
    "cv_1se": "chose the simplest model within one standard error of the least V-fold cross-validated {loss}",
    "loo": "chose the model of least {loss} when each row (or group of rows) was left out in turn",
    "validation": "chose the model of least {loss} on an independent sample of the same size",
    "oracle": "chose the model of least true risk, which no real criterion can know",
    "gcv": "minimised (RSS/n)/(1 − df/n)², where df is the model's degrees of freedom",
    "budget": "chose the λ at which the norm of the slopes was a share t of that of least squares",
    "fixed": "",
    **{name: f"minimised D + {cost}, where df is the model's degrees of freedom" for name, cost in _COSTS.items()},
}
_LOSSES = {"regression": "squared error", "classes": "log loss"}
_FITS = {
    "known": "RSS/σ², with the true σ",
    "full": "RSS/σ̂², with σ̂² from least squares on all the features",
    "profile": "n·ln RSS, with df at most n/ln n where the full model left fewer than n/4 degrees of freedom and no "
    "other cap was set",
    "auto": "RSS/σ̂², with σ̂² from least squares on all the features or, as that model's residual degrees of freedom "
    "fell from n/4 to none, increasingly from a cross-validated lasso",
}
_RULE = "the rule"


def _kind(option: Option) -> str | None:
    return built_in(option, "estimators.criteria", _RULES, _CHOICES)


def is_fixed(option: Option) -> bool:
    return _kind(option) == "fixed"


def criterion_account(option: Option, tasks: Collection[str]) -> Account:
    """`tasks` are those that it was used for."""
    if (kind := _kind(option)) is None:
        return in_own_words(option, f"the criterion {name_of(option)} was computed by")
    account, keys = Account(), Keys(option.keys)
    if kind == "fixed":
        return _fixed(option, keys)
    loss = " or ".join(text for task, text in _LOSSES.items() if task in tasks)
    account.say(_RULE, f"the criterion “{name_of(option)}” {_RULES[kind].format(loss=loss)}")
    if kind in ("cv", "cv_1se"):
        strata = ", stratified by class for classes," if "classes" in tasks else ""
        account.say("the folds", f"the folds were random{strata} and the same for all methods", {"V": keys["folds"]})
    if kind in _COSTS:
        _information(account, keys, tasks)
    if kind == "ebic":
        account.say(_RULE, "", {"γ": keys["gamma"]})
        if keys["sigma"] == "auto":
            account.say("the count", "where p neared or passed n, k in C(p, k) was held back towards p/2")
    if kind == "gcv" and keys["max_df"] is None:
        account.say("the cap", "where p was near n, RSS had a floor, so that a near-interpolating model could not win")
    if kind == "budget":
        norms = {None: "the L2 norm for ridge, and else the L1 norm", 1: "the L1 norm", 2: "the L2 norm"}
        account.say("the norm", f"this was {norms.get(keys['norm'], 'the L1 or L2 norm')}", {"t": keys["fraction"]})
    if keys["max_df"] is not None:
        account.say("the cap", "only models with df ≤ M were considered", {"M": keys["max_df"]})
    if keys["greedy"]:
        account.say("the search", "the search stopped at the first step that raised the criterion")
    return account


def _information(account: Account, keys: Keys, tasks: Collection[str]) -> None:
    sigma = keys["sigma"]
    if "regression" in tasks and sigma in _FITS:
        account.say("the fit", f"in regression D was {_FITS[sigma]}")
    elif "regression" in tasks:
        account.say("the fit", "in regression D was RSS/σ₀², for an assumed σ₀", {"σ₀": sigma})
    if "classes" in tasks:
        blend = ", moved towards its cross-validated value where the path nearly separated them" * (sigma == "auto")
        account.say("the deviance", f"for classes D was the deviance{blend}")


def _fixed(option: Option, keys: Keys) -> Account:
    account, opening = Account(), f"under the criterion “{name_of(option)}”"
    if keys["size"] is not None:
        account.say(_RULE, f"{opening} we took the path's last model of at most k features", {"k": keys["size"]})
        return account
    penalty, values = ("λ₀nᵃ", {"λ₀": keys["lam"], "a": keys["power"]}) if keys["power"] else ("", {"λ": keys["lam"]})
    given = f"the penalty was λ = {penalty}" if penalty else "the penalty λ was given"
    account.say(_RULE, f"{opening} {given}, and a search over subsets minimised RSS + λ·size", values)
    second = "any second parameter was tuned by V-fold cross-validation"
    account.say("the second parameter", second, {"V": keys["folds"] or 10})
    return account
