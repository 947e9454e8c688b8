_target_: shrinklab.estimators.methods.stepwise.forward
label: Forward stepwise
help: Add the best feature, refit, repeat.
