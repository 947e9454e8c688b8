_target_: shrinklab.bench.replication.added_measures.risk_below
label: Share with risk below a level
help: Whether the risk is below a level, for comparison with a published median.
