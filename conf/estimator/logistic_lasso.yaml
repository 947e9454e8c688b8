_target_: shrinklab.estimators.methods.logistic_lasso.logistic_lasso
label: Logistic lasso
help: −loglik + λ‖w‖₁, or an elastic net, for two or more classes.
