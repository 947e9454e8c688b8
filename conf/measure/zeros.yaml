_target_: shrinklab.bench.replication.added_measures.zeros
label: Correct and incorrect zeros
help: The slopes set to zero that are truly zero, and those that are not.
