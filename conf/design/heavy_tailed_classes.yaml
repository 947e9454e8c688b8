_target_: shrinklab.simulations.designs.mixtures.HeavyTailedClasses
label: Heavy-tailed classes
help: Multivariate t classes; delta is measured in the scale matrix.
n: 200
p: 5
delta: 2.0
nu: 3.0
