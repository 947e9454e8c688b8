_target_: shrinklab.estimators.methods.lasso.lars
label: LARS
help: Least angle regression; the lasso's path, except that no feature leaves.
