_target_: shrinklab.estimators.methods.logistic.logistic_mle
label: Logistic MLE
help: Unpenalised logistic regression; separation is counted in no_mle.
