_target_: shrinklab.estimators.criteria.fixed
label: Fixed
help: A penalty or a size that you set.
