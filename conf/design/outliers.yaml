_target_: shrinklab.simulations.designs.mixtures.Outliers
label: Outliers
help: Gaussian classes whose training rows are contaminated.
n: 200
p: 5
delta: 2.0
share: 0.05
kind: far
