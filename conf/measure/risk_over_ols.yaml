_target_: shrinklab.bench.replication.added_measures.risk_over_ols
label: Risk over that of OLS
help: Each fit's risk over that of least squares on the same data, which is Fan and Li's relative model error.
