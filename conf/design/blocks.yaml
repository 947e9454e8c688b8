_target_: shrinklab.simulations.designs.regression.BlockDiagonal
label: Blocks
help: Blocks of equally correlated features, with a chosen number of true ones in each.
n: 100
p: 20
rho: 0.7
