_target_: shrinklab.estimators.methods.least_squares.ridge
label: Ridge
help: RSS + λ‖w‖², which shrinks every coefficient and drops none.
