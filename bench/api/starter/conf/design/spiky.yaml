# A built-in design with some keys changed.
defaults: [collinear, _self_]
label: Spiky noise
help: Correlated features, and Laplace noise.
rho: 0.5
noise: laplace
