_target_: shrinklab.estimators.methods.lasso.elastic_net
label: Elastic net
help: The lasso with an added L2 term, which keeps correlated features together. Its share is tuned with λ.
