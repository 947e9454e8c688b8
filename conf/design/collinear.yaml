_target_: shrinklab.simulations.designs.regression.Collinear
label: Collinear
help: Neighbouring features strongly correlated (AR), which unsettles least squares.
n: 100
p: 20
rho: 0.9
beta: spaced
