_target_: shrinklab.estimators.methods.lasso.relaxed_lasso
label: Relaxed lasso
help: The lasso mixed with least squares on its support.
