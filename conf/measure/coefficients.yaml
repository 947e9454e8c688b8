_target_: shrinklab.bench.replication.coefficients.coefficients
label: Each coefficient
help: Bias, empirical and model SE, coverage and selection rate of each slope, in coefficients.csv.
