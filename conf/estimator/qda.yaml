_target_: shrinklab.estimators.methods.discriminant.qda
label: QDA
help: Gaussian classes, each with its own covariance.
