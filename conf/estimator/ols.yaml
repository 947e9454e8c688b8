_target_: shrinklab.estimators.methods.least_squares.ols
label: OLS
help: Least squares on all features.
