_target_: shrinklab.bench.replication.path_measures.steps
label: Steps to least squares
help: The steps that a search takes to reach the RSS of least squares.
