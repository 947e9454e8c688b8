_target_: shrinklab.simulations.designs.regression.Grouped
label: Grouped
help: A tightly correlated group of true features, of which the lasso keeps only some.
n: 100
p: 20
rho: 0.999
