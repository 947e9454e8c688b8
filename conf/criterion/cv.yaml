_target_: shrinklab.estimators.criteria.cv
label: CV
help: Least cross-validated loss.
