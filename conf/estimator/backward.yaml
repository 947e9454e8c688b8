_target_: shrinklab.estimators.methods.stepwise.backward
label: Backward stepwise
help: Drop the least useful feature, refit, repeat.
