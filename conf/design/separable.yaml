_target_: shrinklab.simulations.designs.two_classes.Separable
label: Separable
help: A hard margin between the classes, so the logistic MLE never exists.
n: 100
p: 5
delta: 2.0
margin: 0.5
