_target_: shrinklab.estimators.methods.given_support.true_support
label: True support
help: Least squares or the MLE on the true features, which only a simulation knows.
