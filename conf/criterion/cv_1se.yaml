_target_: shrinklab.estimators.criteria.cv_1se
label: CV, one SE
help: The simplest model within one standard error of the least cross-validated loss.
