_target_: shrinklab.estimators.criteria.cp
label: Cp
help: Mallows' Cp, at a cost of 2 for each degree of freedom.
