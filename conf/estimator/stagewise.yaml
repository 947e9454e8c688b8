_target_: shrinklab.estimators.methods.stepwise.stagewise
label: Stagewise
help: Move one coefficient at a time, by full or small steps.
