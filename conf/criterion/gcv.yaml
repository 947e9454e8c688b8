_target_: shrinklab.estimators.criteria.gcv
label: GCV
help: Generalised cross-validation.
