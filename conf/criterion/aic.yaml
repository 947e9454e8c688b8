_target_: shrinklab.estimators.criteria.aic
label: AIC
help: A cost of 2 for each degree of freedom.
