"""Why a fit can fail. A sweep stores `status` and goes on."""


class FitError(ValueError):
    status = "error"


class BadData(FitError):
    status = "bad_data"


class Singular(FitError):
    status = "singular"


class NotConverged(FitError):
    status = "not_converged"


class OutOfBudget(FitError):
    status = "out_of_budget"
