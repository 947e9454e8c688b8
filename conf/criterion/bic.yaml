_target_: shrinklab.estimators.criteria.bic
label: BIC
help: A cost of ln n for each degree of freedom.
