"""The errors that the command line turns into one message and an exit status."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user typed or saved is wrong. Exit status 2."""


class RunError(RuntimeError):
    """The input was fine, but the work could not be finished. Exit status 1."""


def unknown(kind: str, name: str, choices: Iterable[str], prefix: str = "") -> InputError:
    """The error for a name that is not among `choices`, pointing to the nearest one."""
    valid = sorted(set(choices))
    nearest = difflib.get_close_matches(name.lower(), valid, n=1, cutoff=0.0 if len(name) > 2 else 0.3)
    hint = f" Did you mean '{prefix}{nearest[0]}'?" if nearest else ""
    listed = f" Choices: {', '.join(valid)}." if 0 < len(valid) <= 24 else ""
    return InputError(f"Unknown {kind} '{prefix}{name}'.{hint}{listed}")
