"""The built-in designs in words and symbols."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from shrinklab.reports.model.protocol import WITHHELD, Scenario
from shrinklab.reports.model.text import listed

from .account import Account, Keys, Wording, built_in, in_own_words, value_text

_CHOICES = ("beta", "noise", "kind", "fixed_x", "fixed_beta", "unit_norm", "balanced", "missing", "copies", "totals")
_PATTERNS = {
    "first": "equal to 1",
    "dense": "equal to 1",
    "spaced": "equal to 1",
    "tapered": "equal to 1",
    "falling": "evenly stepped from 10 down to 0.5",
    "alternating": "alternating between 1 and −1",
    "harmonic": "equal to 1, 1/2, 1/3 and so on",
    "random": "drawn from N(0, 1)",
}
_FILL_ALL = ("dense", "alternating", "harmonic")
_NOISE = {
    "gaussian": "normal",
    "t": "scaled Student's t on ν degrees of freedom,",
    "laplace": "Laplace",
}
_OUTLIERS = {
    "far": "were replaced by rows of the last class centred at d on both the first and the second whitened coordinate",
    "wrong_side": "were replaced by rows of the last class centred at −d on the first whitened coordinate",
    "sideways": "were shifted by d along the second whitened coordinate, in which the classes do not differ",
    "noisy": "were redrawn about their class's mean with d times the usual standard deviation",
    "flipped": "were given another class's label at random",
}
_FEATURES, _BETA = "the features", "the coefficients"


def design_accounts(scenarios: Sequence[Scenario]) -> list[Account]:
    """Of the settings of one design. A multiple of 1 is mentioned only beside others."""
    is_scaled = any(scenario.design.keys.get("strength") not in (None, 1) for scenario in scenarios)
    return [_account(scenario, is_scaled) for scenario in scenarios]


def design_keys(scenario: Scenario) -> dict[str, object]:
    """The keys that bear on the data, with the n, p and s that were used where none was given."""
    keys, account = Keys(scenario.design.keys), _account(scenario, is_scaled=False)
    if not scenario.design.target.startswith("shrinklab."):
        return {"n": scenario.n, "p": scenario.p} | keys
    is_idle = {
        "nu": keys["noise"] not in (None, "t"),
        "sigma": keys["snr"] is not None,
        "binary": not keys["binary"],
        "binary_rate": not keys["binary"],
        "interaction": not keys["interaction"],
        "fixed_beta": keys["beta"] != "random",
        "distance": keys["kind"] == "flipped",
    }
    if "path" in keys and keys["beta"] is None:
        is_idle |= dict.fromkeys(("sigma", "noise", "nu", "strength"), True)
    used: dict[str, object] = {"n": scenario.n, "p": scenario.p}
    used |= {"s": min(5, scenario.p)} if "s" in account.values else {}
    return used | {key: value for key, value in keys.items() if value is not None and not is_idle.get(key)}


def _account(scenario: Scenario, is_scaled: bool) -> Account:
    option = scenario.design
    shape = {"n": scenario.n, "p": scenario.p}
    sizes = {key: WITHHELD if option.keys.get(key) == WITHHELD else value_text(size) for key, size in shape.items()}
    if (kind := built_in(option, "simulations.designs", _DESIGNS, _CHOICES)) is None:
        response = "a numeric response" if scenario.task == "regression" else "a class label"
        account = in_own_words(option, f"each data set had n rows of p features and {response}, drawn by")
        account.values = sizes | account.values
        return account
    account = Account(values={"p": sizes["p"]} if option.keys.get("epv") else sizes)  # n then follows from a formula
    _DESIGNS[kind](account, Keys(option.keys, design=kind, p=scenario.p, task=scenario.task, is_scaled=is_scaled))
    return account


def _regression(account: Account, keys: Keys) -> None:
    mean = "xᵀβ + θx₁x₂" if keys["interaction"] else "xᵀβ"
    interaction = {"θ": keys["interaction"]} if keys["interaction"] else {}
    account.say("the model", f"each data set had n observations from y = {mean} + ε, with p features", interaction)
    _features(account, keys)
    drawn = "once and then held fixed" if keys["fixed_x"] else "anew in each replication"
    account.say("the drawing of X", f"the matrix X was drawn {drawn}")
    _coefficients(account, keys)
    _noise(account, keys)


def _features(account: Account, keys: Keys) -> None:
    design, rho, normal = keys["design"], {"ρ": keys["rho"]}, "the features were standard normal"
    if design == "Orthogonal":
        products = "I" if keys["unit_norm"] else "nI"
        account.say(_FEATURES, f"the features were uniformly random among centred matrices with XᵀX = {products}")
    elif (matrix := keys["covariance"]) is not None:
        given = f"the matrix in {_file_name(matrix)}" if isinstance(matrix, str) and matrix != WITHHELD else matrix
        account.say(_FEATURES, "the features were normal with mean 0 and covariance Σ", {"Σ": given})
    elif keys["block_size"] is not None:
        blocks = "in consecutive blocks of b with correlation ρ within a block and none between blocks"
        account.say(_FEATURES, f"{normal}, {blocks}", {"b": keys["block_size"], "ρ": keys["rho"] or 0})
    elif design == "Equicorrelated":
        account.say(_FEATURES, f"{normal}, with correlation ρ between every pair", rho)
    elif design == "Grouped":
        groups = "the first G groups of b features had correlation ρ within a group, and all other pairs had none"
        account.say(_FEATURES, f"{normal}; {groups}", {"G": keys["groups"], "b": keys["group_size"]} | rho)
    elif design == "Irrepresentable":
        decoy = "the first null feature had correlation ρ with each of the true ones"
        account.say(_FEATURES, f"{normal} and independent, except that {decoy}", rho)
    elif design == "Independent":
        account.say(_FEATURES, f"{normal} and independent")
    else:
        account.say(
            _FEATURES, f"{normal}, with correlation ρᵏ between features k places apart", {"ρ": keys["rho"] or 0}
        )
    if keys["binary"]:
        cut = "the first m features were then dichotomised, to 1 in the top share π of their distribution and else to 0"
        account.say("the binary features", cut, {"m": keys["binary"], "π": keys["binary_rate"]})


def _coefficients(account: Account, keys: Keys) -> None:
    beta, s = keys["beta"], keys["s"]
    if isinstance(beta, list):
        account.say(_BETA, "the coefficients were given by a vector v, and any beyond its end were zero", {"v": beta})
    elif s is None and beta in _FILL_ALL:
        account.say(_BETA, f"the coefficients were all non-zero, {_PATTERNS[beta]}")
    else:
        places = {"spaced": "a number s of evenly spaced", "random": "a number s of randomly placed"}.get(
            beta, "the first s"
        )
        rest = "each later one was half the one before" if beta == "tapered" else "the rest were zero"
        count = {"s": min(5, keys["p"]) if s is None else s}
        places = "a number s of the" if keys["per_block"] else places
        account.say(_BETA, f"{places} coefficients were {_PATTERNS[beta]}, and {rest}", count)
    if keys["per_block"] is not None:
        account.say(_BETA, ", with h of the entries at the start of each block in turn", {"h": keys["per_block"]})
    if beta == "random":
        account.say(_BETA, f" (drawn {'once' if keys['fixed_beta'] else 'anew in each replication'})")
    if keys["strength"] is not None and keys["is_scaled"]:
        account.say("their multiple", "these were multiplied by c", {"c": keys["strength"]})
    if keys["norm2"] is not None:
        account.say("their scale", "the vector β was then rescaled to a given ‖β‖²", {"‖β‖²": keys["norm2"]})


def _noise(account: Account, keys: Keys) -> None:
    law = f"the errors were independent and {_NOISE[keys['noise'] or 'gaussian']} with mean 0 and standard deviation σ"
    account.say("the errors", law, {"ν": keys["nu"]} if keys["noise"] == "t" else {})
    if keys["snr"] is None:
        account.say("the errors", "", {"σ": keys["sigma"]})
    else:
        ratio = ", chosen to give a signal-to-noise ratio SNR = Var(E[y | x])/σ²"
        account.say("the errors", ratio, {"SNR": keys["snr"]})


def _logistic(account: Account, keys: Keys) -> None:
    model = "each data set had n observations of p features and a binary outcome, with log-odds a + xᵀβ"
    account.say("the model", model)
    _features(account, keys)
    _coefficients(account, keys)
    if keys["auc"] is not None:
        account.say(
            "their scale", "the vector β was then scaled to give the true model a set AUC", {"AUC": keys["auc"]}
        )
    if keys["prevalence"] is None and keys["auc"] is None and keys["epv"] is None:
        account.say("the intercept", "the intercept a was 0")
    else:
        prevalence = {"φ": keys["prevalence"] or 0.5}
        account.say("the intercept", "the intercept a was chosen to give the outcome a prevalence φ", prevalence)
    if keys["epv"] is not None:
        size = "the sample size followed from the expected events per variable, as n = EPV·p/φ, rounded"
        account.say("the sample size", size, {"EPV": keys["epv"]})


def _labels(account: Account, keys: Keys) -> None:
    count = {"K": keys["classes"] or 2}
    account.say("the model", "each data set had n observations of p features from K classes", count)
    how = "the class sizes were fixed in proportion to" if keys["balanced"] else "the labels were drawn with"
    if (prior := keys["prior"]) is None:
        account.say("the labels", "the classes had equal sizes" if keys["balanced"] else f"{how} equal probabilities")
    else:
        shares = [1 - prior, prior] if isinstance(prior, float) else prior
        account.say("the labels", f"{how} probabilities π", {"π": shares})


def _clouds(account: Account, keys: Keys) -> None:
    _labels(account, keys)
    design, matrix = keys["design"], "Σ with entries ρᵏ at k places from the diagonal"
    if design == "HeavyTailedClasses":
        law = f"multivariate t on ν degrees of freedom, with a common scale matrix {matrix}"
        account.say(_FEATURES, f"given the class, the features were {law}", {"ν": keys["nu"]})
    elif design == "UnequalCovariance":
        law = f"normal, with covariances running evenly from Σ in the first class to rΣ in the last, for a {matrix}"
        account.say(_FEATURES, f"given the class, the features were {law}", {"r": keys["ratio"]})
    else:
        account.say(_FEATURES, f"given the class, the features were normal, with a common covariance {matrix}")
    centres = "the class centres lay along the first column of Σ, neighbours a Mahalanobis distance Δ apart under Σ"
    account.say("the centres", centres, {"ρ": keys["rho"], "Δ": keys["delta"]})
    if design == "Outliers":
        values = {"τ": keys["share"]} | ({} if keys["kind"] == "flipped" else {"d": keys["distance"]})
        account.say("the contamination", f"a share τ of the training rows {_OUTLIERS[keys['kind']]}", values)
        account.say("the scoring", "fits were scored on the uncontaminated classes")


def _separable(account: Account, keys: Keys) -> None:
    _labels(account, keys)
    account.say(
        _FEATURES,
        "the features were independent and standard normal, except that the first had its mean at −Δ/2 or Δ/2 by class "
        "and was truncated to its own side of an empty band of width m about 0, so that every sample was separable",
        {"Δ": keys["delta"], "m": keys["margin"]},
    )


def _binary(account: Account, keys: Keys) -> None:
    _labels(account, keys)
    account.say(
        _FEATURES,
        "given the class, the features were independent and binary, equal to 1 at the rates q₀ in class 0 and q₁ in "
        "class 1, where the last rate given holds for all later features",
        {"q₀": keys["rates0"], "q₁": keys["rates1"]},
    )


def _table(account: Account, keys: Keys) -> None:
    source = "a table" if keys["path"] == WITHHELD else f"the table {_file_name(keys['path'])}"
    sheet = f" (sheet {keys['sheet']})" if keys["sheet"] else ""
    if keys["beta"] is None:
        outcome = "the numeric response" if keys["task"] == "regression" else "the class label"
        account.say("the data", f"the data were {source}{sheet}, with the column {keys['target']} as {outcome}")
    else:
        account.say("the data", f"the features were the n rows of {source}{sheet}, less the column {keys['target']}")
    account.say("the data", " and p features" if keys["beta"] is None else ", in p columns")
    account.say("the data", ", counting each indicator of a categorical column")
    for key, fate in (("drop", "we left out"), ("text", "we treated as categorical"), ("keep", "we kept as given")):
        if names := [keys[key]] if isinstance(keys[key], str) else keys[key]:
            account.say(f"the columns to {key}", f"{fate} the column{'s' * (len(names) > 1)} {listed(names)}")
    missing = "only rows with no response or group" if keys["missing"] == "keep" else "rows with a missing value"
    totals = ", as were rows that looked like totals" if keys["totals"] == "drop" else ""
    account.say("the rows used", f"{missing} were dropped{totals}")
    if keys["beta"] is None:
        _splits(account, keys)
        return
    account.say("the model", "these were held fixed, and each replication drew a response y = xᵀβ + ε")
    _coefficients(account, keys)
    if isinstance(keys["beta"], str):
        account.say("the units", "these coefficients were per standard deviation of their feature")
    _noise(account, keys)


def _splits(account: Account, keys: Keys) -> None:
    units = f"the groups of rows that share a value of {keys['group']}" if keys["group"] else "the rows"
    strata = ", stratified by class" if keys["task"] == "classes" else ""
    rows = "n rows on average" if keys["group"] else "n rows"
    split = (
        f"each replication held out a random share f of {units} for testing{strata}, and trained on the other {rows}"
    )
    account.say("the splits", split, {"f": keys["test_size"]})
    copies = {"together": "rows with equal features", "auto": "any duplicate rows that chance did not explain"}
    if keys["copies"] in copies:
        account.say("the copies", f"{copies[keys['copies']]} stayed on one side of every split and fold")


def _file_name(path: str) -> str:
    """Without the folders, which mean nothing to a reader. This class splits at either kind of slash."""
    return PureWindowsPath(path).name


_LINEAR = ("Orthogonal", "Independent", "Collinear", "GivenCovariance", "BlockDiagonal", "Equicorrelated", "Grouped")
_DESIGNS: dict[str, Wording] = {
    **dict.fromkeys((*_LINEAR, "Irrepresentable"), _regression),
    **dict.fromkeys(("GaussianClasses", "HeavyTailedClasses", "UnequalCovariance", "Outliers"), _clouds),
    "LogisticModel": _logistic,
    "Separable": _separable,
    "BinaryFeatures": _binary,
    "OwnTable": _table,
}
