_target_: shrinklab.bench.replication.added_measures.inflation
label: Inflation of the slopes
help: wᵀβ/‖β‖², which is above 1 if the slopes overstate the truth.
