_target_: shrinklab.bench.replication.added_measures.directions
label: Error by principal direction
help: Bias², variance and MSE of the slopes along the directions in which X varies most (strong_…) and least (weak_…).
