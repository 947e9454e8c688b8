_target_: shrinklab.simulations.designs.regression.Orthogonal
label: Orthogonal
help: Columns exactly orthogonal in every sample, where each penalty has a closed form.
n: 100
p: 20
