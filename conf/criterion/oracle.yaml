_target_: shrinklab.estimators.criteria.oracle
label: Oracle
help: The point of least true risk, which no real criterion can know.
