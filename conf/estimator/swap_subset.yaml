_target_: shrinklab.estimators.methods.stepwise.swap_subset
label: Swap subset (approximate)
help: A local search for good subsets, for p in the thousands. Approximate.
