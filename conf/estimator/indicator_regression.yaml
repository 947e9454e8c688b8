_target_: shrinklab.estimators.methods.discriminant.indicator_regression
label: Indicator regression
help: Least squares on class indicators, which can mask a middle class.
