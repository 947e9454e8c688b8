_target_: shrinklab.estimators.methods.logistic.logistic
label: Logistic (L2)
help: −loglik + λ‖w‖², for two or more classes.
