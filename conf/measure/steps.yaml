_target_: shrinklab.bench.compute.path_measures.steps
label: Steps to least squares
help: The steps that a search takes to reach the RSS of least squares.
