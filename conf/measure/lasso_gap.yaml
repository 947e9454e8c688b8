_target_: shrinklab.bench.replication.path_measures.lasso_gap
label: Gap from the lasso path
help: A path's largest distance from the lasso's at equal L1 norm (lasso_gap), split by whether that is monotone (monotone, gap_if_monotone, gap_otherwise).
