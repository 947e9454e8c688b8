_target_: shrinklab.simulations.designs.regression.Independent
label: Independent
help: Independent Gaussian features and a sparse truth.
n: 100
p: 20
