_target_: shrinklab.bench.compute.added_measures.has_zero
label: Share with an exact zero
help: Whether some slope is exactly zero.
