_target_: shrinklab.estimators.methods.streamwise.streamwise
label: Streamwise
help: Offer each feature once, at a fixed cost or by alpha-investing.
