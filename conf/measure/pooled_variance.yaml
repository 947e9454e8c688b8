_target_: shrinklab.bench.replication.added_measures.pooled_variance
label: Pooled variance
help: The mean diagonal of the pooled covariance, with divisor n − K (pooled_variance) and with n (pooled_variance_n).
