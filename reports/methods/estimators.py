"""The built-in estimators in words and symbols."""

from shrinklab.reports.model.protocol import Option

from .account import Account, Keys, Wording, built_in, in_own_words, name_of

_CHOICES = ("standardize", "fit_intercept", "solver", "rule", "threshold", "shrinkage")
_CONCAVE = (
    "minimised RSS + 2n·ΣP(|wⱼ|; λ/2n), where P is the penalty of {} with parameter γ; the fit was the local minimum "
    "that warm starts reached from the empty model"
)
_OBJECTIVES = {
    "ols": "minimised RSS over all the features, taking the solution of least norm if there were several",
    "ridge": "minimised RSS + λ‖w‖²",
    "lasso": "minimised RSS + λ‖w‖₁",
    "elastic_net": "minimised RSS + λ‖w‖₁ + λ₂‖w‖²",
    "relaxed_lasso": "took γ times the lasso (RSS + λ‖w‖₁) plus 1 − γ times least squares on the lasso's support",
    "adaptive_lasso": "minimised RSS + λ·Σ|wⱼ|/|uⱼ|ᵞ, with a pilot u from least squares if n ≥ 2p and otherwise from "
    "ridge regression at λ = n",
    "scad": _CONCAVE.format("Fan and Li (2001)"),
    "mcp": _CONCAVE.format("Zhang (2010)"),
    "lars": "followed the path of least angle regression, indexed by the λ = |2xᵀr| of the active features at the "
    "residual r",
    "best_subset": "found the subset of least RSS at each size, by an exact search",
    "swap_subset": "approximated the subset of least RSS at each size, by exchanging features until no single exchange "
    "lowered it",
    "forward": "added, one at a time, the candidate that most lowered the RSS of least squares",
    "backward": "fitted all candidates by least squares and dropped, one at a time, the one that least raised RSS",
    "stagewise": "repeatedly moved the coefficient of the feature most correlated with the residual, by a share η of "
    "the least-squares step",
    "streamwise": "offered each feature to a least-squares model once",
    "stability": "fitted the lasso path (for classes, the logistic lasso's) to B subsamples of a share f of the rows, "
    "down to where q features were selected on average",
    "true_support": "was the unpenalised fit (least squares or, for classes, maximum likelihood) on the true features",
    "logistic": "minimised −ℓ + λ‖w‖² for a logistic model",
    "logistic_mle": "maximised the log-likelihood ℓ of a logistic model",
    "logistic_lasso": "minimised −ℓ + λ‖w‖₁ + λ₂‖w‖² for a logistic model",
    "firth": "maximised ℓ + (1/2)·ln det I(w) for a logistic model, where I is the Fisher information",
    "lda": "fitted normal classes with a pooled covariance (divisor n − K), and the class frequencies as priors",
    "qda": "fitted normal classes, each with its own covariance (divisor one less than its size), and the class "
    "frequencies as priors",
    "indicator_regression": "regressed each class's indicator on the features by least squares, and predicted the "
    "class of the largest fitted value",
}
_AIM, _GRID = "the objective", "the grid"


def is_worded(option: Option) -> bool:
    return built_in(option, "estimators.methods", _OBJECTIVES, _CHOICES) is not None


def estimator_account(option: Option, has_grid: bool) -> Account:
    """Without `has_grid`, a criterion gave the penalty, and the number of penalties played no part."""
    if (kind := built_in(option, "estimators.methods", _OBJECTIVES, _CHOICES)) is None:
        return in_own_words(option, f"the method “{name_of(option)}” was fitted by")
    account, keys = Account(), Keys(option.keys)
    account.say(_AIM, f"{name_of(option)} {_OBJECTIVES[kind]}")
    if kind in _OPTIONS:
        _OPTIONS[kind](account, keys)
    if keys["n_lams"] and has_grid and keys["rule"] != "alpha_investing":
        if isinstance(keys["n_lams"], int):
            account.say(_GRID, f"its path had {keys['n_lams']} values of λ")
        else:
            account.say(_GRID, "its path had L values of λ", {"L": keys["n_lams"]})
    if keys["max_size"] is not None:
        account.say("the largest size", "models had at most M features", {"M": keys["max_size"]})
    if keys["degree"] not in (None, 1):
        products = "the candidates included products and powers of the centred features up to degree D"
        account.say("the candidates", products, {"D": keys["degree"]})
    if keys["standardize"] is False:
        account.say("the scaling", "the features were not standardised")
    if keys["fit_intercept"] is False:
        account.say("the intercept", "no intercept was fitted, and the features were not centred")
    return account


def _gamma(account: Account, keys: Keys) -> None:
    account.say(_AIM, "", {"γ": keys["gamma"]})


def _lasso(account: Account, keys: Keys) -> None:
    account.say("the solver", "" if keys["solver"] != "descent" else "it was solved by coordinate descent")


def _elastic_net(account: Account, keys: Keys) -> None:
    if keys["l2"] is not None:
        account.say("the L2 term", "λ₂ stayed the same along the path", {"λ₂": keys["l2"]})
    elif "l1_ratio" in keys:
        account.say("the L2 term", "the second penalty was λ₂ = λ(1 − α)/(2α·SD(y)), so that α is glmnet's")
        if keys["l1_ratio"] is None:
            account.say("the L2 term", ", and α was tuned with λ over 1, 0.5 and 0.2")
        else:
            account.say("the L2 term", "", {"α": keys["l1_ratio"]})


def _logistic_lasso(account: Account, keys: Keys) -> None:
    account.say(_AIM, ", with λ₂ = λ(1 − α)/(2α), so that α = 1 gives the lasso", {"α": keys["l1_ratio"]})


def _relaxed(account: Account, keys: Keys) -> None:
    if keys["gamma"] is None:
        account.say("the mix", "the share γ was tuned with λ, over G values from 1 to 0", {"G": keys["n_gammas"]})
    else:
        account.say("the mix", "the share γ was fixed", {"γ": keys["gamma"]})


def _best_subset(account: Account, keys: Keys) -> None:
    account.say(_AIM, " of at most N nodes, beyond which the fit failed", {"N": keys["budget"]})


def _stagewise(account: Account, keys: Keys) -> None:
    account.say(_AIM, "", {"η": keys["step"]})
    if keys["epsilon"] is not None:
        account.say("the longest step", "no step exceeded δ SDs of y per SD of the feature", {"δ": keys["epsilon"]})
    if keys["max_steps"] is None:
        account.say("the steps", "it took 1,000 steps, or more if the criterion chose the last")
    else:
        account.say("the steps", "it took at most T steps", {"T": keys["max_steps"]})
    account.say(_GRID, "up to L of the steps were candidates", {"L": keys["n_points"]})


def _streamwise(account: Account, keys: Keys) -> None:
    if keys["rule"] == "alpha_investing":
        rule = (
            "the i-th was kept if an F test at level wealth/(2i) accepted it (alpha-investing, from a wealth of 0.5, "
        )
        account.say("the rule", f"{rule}paying each level and earning 0.5 for each feature kept)")
    else:
        account.say("the rule", "a feature was kept if it lowered the RSS by more than λ")
    for place in ("first", "last"):
        if keys[place]:
            order = f"the features in the list “{place}”, numbered from 0, arrived {place}"
            account.say(f"the {place} features", order, {place: keys[place]})


def _stability(account: Account, keys: Keys) -> None:
    account.say(_AIM, "", {"B": keys["subsamples"], "f": keys["share"], "q": keys["q"] or "√(0.8p)"})
    if keys["threshold"] == "tuned":
        account.say("the threshold", "features entered an unpenalised model in order of their selection rates")
    else:
        kept = "the features whose selection rate reached π were then refitted without a penalty"
        account.say("the threshold", kept, {"π": keys["threshold"]})


def _discriminant(account: Account, keys: Keys) -> None:
    shrunk = "each covariance S was replaced by (1 − γ)S + γI"
    if keys["shrinkage"] == "tuned":
        account.say("the shrinkage", f"{shrunk}, with γ tuned over 25 values from 1 to 0.001")
    elif keys["shrinkage"]:
        account.say("the shrinkage", shrunk, {"γ": keys["shrinkage"]})


_OPTIONS: dict[str, Wording] = {
    **dict.fromkeys(("adaptive_lasso", "scad", "mcp"), _gamma),
    **dict.fromkeys(("lda", "qda"), _discriminant),
    "lasso": _lasso,
    "elastic_net": _elastic_net,
    "logistic_lasso": _logistic_lasso,
    "relaxed_lasso": _relaxed,
    "best_subset": _best_subset,
    "stagewise": _stagewise,
    "streamwise": _streamwise,
    "stability": _stability,
}
