_target_: shrinklab.estimators.methods.best_subset.best_subset
label: Best subset
help: The subset of least RSS at each size, proven or refused.
