_target_: shrinklab.simulations.designs.regression.Irrepresentable
label: Irrepresentable
help: A decoy correlated with all the true features, which the lasso cannot shake off.
n: 200
p: 10
rho: 0.4
