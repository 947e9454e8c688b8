_target_: shrinklab.simulations.designs.mixtures.UnequalCovariance
label: Unequal covariances
help: One class more spread out than the other, so the best boundary is curved.
n: 200
p: 10
delta: 2.0
ratio: 2.0
