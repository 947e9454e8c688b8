_target_: shrinklab.simulations.designs.regression.Equicorrelated
label: Equicorrelated
help: Every pair of features equally correlated.
n: 100
p: 20
rho: 0.5
