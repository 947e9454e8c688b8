# A built-in design with some keys changed.
defaults: [collinear, _self_]
label: Spiky noise
help: Correlated features, and t noise with three degrees of freedom.
rho: 0.5
noise: t
nu: 3
