_target_: shrinklab.estimators.methods.lasso.lasso
label: Lasso
help: RSS + λ‖w‖₁, which shrinks and selects.
