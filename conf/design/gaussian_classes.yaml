_target_: shrinklab.simulations.designs.mixtures.GaussianClasses
label: Gaussian classes
help: Gaussian classes with one covariance, just as LDA assumes.
n: 100
p: 5
delta: 2.0
