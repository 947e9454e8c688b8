"""The compiled solvers. Each loads on first use, so that importing a method does not import numba."""

lazy from .branch_bound import branch_and_bound
lazy from .columns import column_moments, cross_products, downdate, mean_squared_errors, standardise
lazy from .enumeration import enumerate_subsets
lazy from .factor import gram_block, new_factor
lazy from .firth import firth_fit
lazy from .homotopy import homotopy_path
lazy from .lbfgs import lbfgs_path
lazy from .newton import CONVERGED, SEPARATED, effective_parameters, inspect_optimum, newton_path
lazy from .scatter import class_scatter, whitener
lazy from .stagewise import stagewise_path
lazy from .stepwise import drop_order, fit_supports, forward_path
lazy from .streamwise import offer, streamwise_path
lazy from .swap import swap_path
lazy from .working_set import FULL, least_squares_path, logistic_hessian, logistic_path

__all__ = [
    "CONVERGED",
    "FULL",
    "SEPARATED",
    "branch_and_bound",
    "class_scatter",
    "column_moments",
    "cross_products",
    "downdate",
    "drop_order",
    "effective_parameters",
    "enumerate_subsets",
    "firth_fit",
    "fit_supports",
    "forward_path",
    "gram_block",
    "homotopy_path",
    "inspect_optimum",
    "lbfgs_path",
    "least_squares_path",
    "logistic_hessian",
    "logistic_path",
    "mean_squared_errors",
    "new_factor",
    "newton_path",
    "offer",
    "stagewise_path",
    "standardise",
    "streamwise_path",
    "swap_path",
    "whitener",
]
