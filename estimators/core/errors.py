"""Why a fit can fail. A sweep stores `status` and goes on."""


class FitError(ValueError):
    """A fit that cannot be made. The message says what to change.

    Attributes
    ----------
    status : str
        What a sweep records: "bad_data", "singular", "not_converged", "out_of_budget" or "error".

    Examples
    --------
    >>> from shrinklab.estimators import OLS, FitError
    >>> try:
    ...     OLS().fit([[0.0], [1.0], [float("nan")]], [0.0, 1.0, 2.0])
    ... except FitError as error:
    ...     print(error.status)
    bad_data
    """

    status = "error"


class BadData(FitError):
    """The data, or an option given with them, cannot be used."""

    status = "bad_data"


class Singular(FitError):
    """A matrix that the method must invert has no inverse."""

    status = "singular"


class NotConverged(FitError):
    """A solver stopped short of the solution."""

    status = "not_converged"


class OutOfBudget(FitError):
    """The work or the memory needed is over a limit."""

    status = "out_of_budget"
