_target_: shrinklab.simulations.designs.two_classes.LogisticModel
label: Logistic model
help: Gaussian or binary features, with labels drawn from a logistic model.
n: 400
p: 10
