_target_: shrinklab.estimators.methods.firth.firth
label: Firth
help: loglik + ½·ln det I(w), which reduces the MLE's bias and is finite under separation.
