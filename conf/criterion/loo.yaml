_target_: shrinklab.estimators.criteria.loo
label: Leave-one-out
help: Cross-validation with one row to a fold.
