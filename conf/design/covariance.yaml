_target_: shrinklab.simulations.designs.regression.GivenCovariance
label: Own covariance
help: Gaussian features with your covariance matrix, typed or in a file.
n: 100
