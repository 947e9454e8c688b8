_target_: shrinklab.bench.replication.added_measures.ranking_area
label: Partial ranking AUC
help: The ranking's area under the ROC curve up to some number of false positives, scaled to 1.
false_positives: 50
