_target_: shrinklab.estimators.criteria.budget
label: Budget
help: The penalty that holds the coefficients' norm to a fraction of that of least squares.
