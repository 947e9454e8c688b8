_target_: shrinklab.estimators.criteria.validation
label: Validation set
help: Least loss on a second sample of the same size.
