_target_: shrinklab.estimators.criteria.mdl
label: MDL
help: A cost of ln n + 2 ln p for each degree of freedom.
