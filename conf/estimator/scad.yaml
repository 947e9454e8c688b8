_target_: shrinklab.estimators.methods.concave.scad
label: SCAD
help: Fan and Li's penalty, which shrinks small coefficients as the lasso does and large ones not at all.
