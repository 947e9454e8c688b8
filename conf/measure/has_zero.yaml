_target_: shrinklab.bench.replication.added_measures.has_zero
label: Share with an exact zero
help: Whether some slope is exactly zero.
