_target_: shrinklab.simulations.designs.two_classes.BinaryFeatures
label: Binary features
help: Coin-flip features, one of them dominant; logistic regression is exactly right.
n: 500
p: 8
rates0: [0.05, 0.3]
rates1: [0.95, 0.7]
