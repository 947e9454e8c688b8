_target_: shrinklab.estimators.methods.discriminant.lda
label: LDA
help: Gaussian classes with a pooled covariance.
