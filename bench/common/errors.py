"""The errors that the command line turns into one message and an exit status."""

import difflib
from collections.abc import Iterable, Mapping


class InputError(ValueError):
    """Something the user typed or saved is wrong. The command line exits with status 2.

    Examples
    --------
    >>> from shrinklab.bench import InputError, run
    >>> try:
    ...     run(["design.n=many"])
    ... except InputError as error:
    ...     print(error)
    design.n=many is not valid: it should be a valid integer.
    """

    advised: Mapping[str, str] = {}
    """The keys that would mend the input, each with its override as a shell word."""


class RunError(RuntimeError):
    """The input was fine, but the work could not be finished. The command line exits with status 1.

    Whatever was finished is stored, and the same call carries on from there.

    Examples
    --------
    >>> from shrinklab.bench import RunError, run
    >>> try:
    ...     summary = run("design=independent estimator=ols reps=20")
    ... except RunError as error:  # as when the workers keep dying
    ...     print(error)
    """


def unknown(kind: str, name: str, choices: Iterable[str], prefix: str = "") -> InputError:
    """The error for a name that is not among `choices`, pointing to one that it may be a slip for."""
    valid = sorted(set(choices))
    spelt = {choice.lower().lstrip("-"): choice for choice in valid}
    word = name.lower().lstrip("-")
    close = difflib.get_close_matches(word, spelt, n=3, cutoff=0.6)
    nearest = [spelt[choice] for choice in close if _resembles(word, choice)]
    hint = f" Did you mean '{prefix}{nearest[0]}'?" if nearest else ""
    listed = f" Choices: {', '.join(valid)}." if 0 < len(valid) <= 24 else ""
    return InputError(f"Unknown {kind} '{prefix}{name}'.{hint}{listed}")


def _resembles(word: str, choice: str) -> bool:
    """Words that begin differently must have more in common."""
    return word[:1] == choice[:1] or difflib.SequenceMatcher(None, word, choice).ratio() >= 0.75
