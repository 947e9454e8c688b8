_target_: shrinklab.estimators.criteria.ebic
label: EBIC
help: BIC plus a cost for the number of models of each size.
