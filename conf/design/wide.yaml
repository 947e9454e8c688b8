_target_: shrinklab.simulations.designs.regression.Collinear
label: Wide (p > n)
help: More features than rows, few of them true.
n: 100
p: 200
rho: 0.3
beta: spaced
