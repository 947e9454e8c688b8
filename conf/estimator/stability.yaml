_target_: shrinklab.estimators.methods.stability.stability
label: Stability selection
help: The unpenalised fit on the features that the lasso selects in most subsamples.
