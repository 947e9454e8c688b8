_target_: shrinklab.estimators.methods.lasso.adaptive_lasso
label: Adaptive lasso
help: The lasso with each penalty divided by a pilot estimate.
